/* square_root.h: the one function wanted from libm, which is not linked. */
#pragma once

/* 0 for anything that is not positive and finite. */
double square_root(double value);
