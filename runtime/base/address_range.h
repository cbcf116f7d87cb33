/* address_range.h: the addresses from `start` up to, but not including, `end`. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { SMALLEST_PAGE = 4096, LARGEST_PAGE = 65536 };

struct address_range {
    uintptr_t start, end;
};

static inline bool range_has(struct address_range range, uintptr_t address)
{
    return address >= range.start && address < range.end;
}
