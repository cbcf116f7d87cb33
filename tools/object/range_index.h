/* range_index.h: finds which of many address ranges, perhaps overlapping, holds an address. */
#pragma once
#include "base/map.h"
#include "base/memory.h"

struct address_range {
    uint64_t start, end;
    uint32_t value;
};

/* Zero is an empty index. Add every range, finish it, then search. */
struct range_index {
    ARRAY(struct address_range) ranges;
};

void range_index_add(struct range_index *index, uint64_t start, uint64_t end, uint32_t value);

/* Leaves the ranges sorted and disjoint. Where several overlapped, the greatest value wins. */
void range_index_finish(struct range_index *index);

/* The position of the first range that ends after the address; the count if none does. */
size_t range_index_seek(const struct range_index *index, uint64_t address);

/* NO_ID if no range holds the address. */
uint32_t range_index_find(const struct range_index *index, uint64_t address);

void range_index_free(struct range_index *index);

/* Sorts an index by start without finishing it, so that overlapping ranges all stay. */
void range_index_sort(struct range_index *index);

/* In such an index, the position of the first range that starts at the address or later. */
size_t range_index_first_at(const struct range_index *sorted, uint64_t start);
