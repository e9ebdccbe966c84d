// Of C's <stdio.h>, devices have `printf`.
#pragma once

#define EOF (-1)
