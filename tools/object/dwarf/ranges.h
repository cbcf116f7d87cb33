/* ranges.h: the addresses that an entry covers. */
#pragma once
#include "object/dwarf/unit.h"
#include "object/range_index.h"

/* Linkers leave 0, 1, -1 or -2 as the address of code that they discarded. */
static inline bool is_discarded(uint64_t address)
{
    return address <= 1 || address >= UINT64_MAX - 1;
}

/* Adds each of the entry's ranges with this value. False if it has none. */
bool index_entry_ranges(struct range_index *index, struct unit *unit, const struct entry *entry,
                        uint32_t value);
