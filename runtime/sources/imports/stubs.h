/* stubs.h: makes imports, each with a few instructions that lead to its handler. */
#pragma once
#include "sources/imports/import.h"

/* Has only its name and its stub. NULL without memory, or if code may not be generated. One caller
 * at a time. */
struct import *stub_create(const char *name);
