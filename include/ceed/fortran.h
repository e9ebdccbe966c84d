! Constants of the Fortran interface, valid in fixed and in free form.
!
! Each subroutine has the name and arguments of the C function, and a
! last integer that receives the error code. Objects are integer
! handles. Offsets count from 0, and matrices are in C order. Views
! take no stream.
!
! Where C passes a pointer to scalars, Fortran passes an array and an
! integer*8 offset: entry i is array(offset + i). The size given to
! ceedqfunctioncontextsetdata counts scalars.
!
! A QFunction is a subroutine with 35 arguments: the context, the point
! count, 16 inputs, 16 outputs and an error code. Its source string
! names a C function that does the same work, for devices to compile.

! Memory types
      integer, parameter :: ceed_mem_host = 0
      integer, parameter :: ceed_mem_device = 1

! Precisions
      integer, parameter :: ceed_scalar_fp32 = 0
      integer, parameter :: ceed_scalar_fp64 = 1

! Copy modes
      integer, parameter :: ceed_copy_values = 0
      integer, parameter :: ceed_use_pointer = 1
      integer, parameter :: ceed_own_pointer = 2

! Norms
      integer, parameter :: ceed_norm_1 = 0
      integer, parameter :: ceed_norm_2 = 1
      integer, parameter :: ceed_norm_max = 2

! Directions
      integer, parameter :: ceed_notranspose = 0
      integer, parameter :: ceed_transpose = 1

! Evaluation modes
      integer, parameter :: ceed_eval_none = 0
      integer, parameter :: ceed_eval_interp = 1
      integer, parameter :: ceed_eval_grad = 2
      integer, parameter :: ceed_eval_div = 4
      integer, parameter :: ceed_eval_curl = 8
      integer, parameter :: ceed_eval_weight = 16

! Quadrature rules
      integer, parameter :: ceed_gauss = 0
      integer, parameter :: ceed_gauss_lobatto = 1

! Element shapes. libCEED spells the pyramid ceed_pryamid.
      integer, parameter :: ceed_line = 65536
      integer, parameter :: ceed_triangle = 131073
      integer, parameter :: ceed_quad = 131074
      integer, parameter :: ceed_tet = 196611
      integer, parameter :: ceed_pyramid = 196612
      integer, parameter :: ceed_pryamid = 196612
      integer, parameter :: ceed_prism = 196613
      integer, parameter :: ceed_hex = 196614

! Sentinels, which stand in place of a handle
      integer, parameter :: ceed_request_immediate = -1
      integer, parameter :: ceed_request_ordered = -2
      integer, parameter :: ceed_null = -3
      integer, parameter :: ceed_strides_backend = -4
      integer, parameter :: ceed_vector_active = -5
      integer, parameter :: ceed_vector_none = -6
      integer, parameter :: ceed_elemrestriction_none = -7
      integer, parameter :: ceed_basis_none = -8
      integer, parameter :: ceed_qfunction_none = -9
