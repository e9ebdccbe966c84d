// The part of C's <stdio.h> that devices have: `printf`.
#pragma once

#define EOF (-1)
