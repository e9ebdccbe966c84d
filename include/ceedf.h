      include 'ceed/fortran.h'
