/* words.h: a list of strings that belongs to someone else. */
#pragma once
#include <stddef.h>

struct words {
    const char *const *items;
    size_t count;
};
