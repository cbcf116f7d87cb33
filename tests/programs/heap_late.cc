/* A C++ library, for a C program that has no `new` until it loads this. */
#include "support/program.h"

extern "C" COUNTED void *touch(void *unused)
{
    char *volatile block = new char[11];
    delete[] block;
    return unused;
}
