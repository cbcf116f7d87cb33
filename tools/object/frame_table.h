/* frame_table.h: where functions begin and end, from .eh_frame, which even stripped files keep. */
#pragma once
#include "object/elf_file.h"
#include "object/range_index.h"

/* Zero is a table that has not been read yet. */
struct frame_table {
    bool is_read;
    struct range_index functions;
};

/* NULL if no function holds the address. */
const struct address_range *frame_table_find(struct frame_table *table, const struct elf_file *elf,
                                             uint64_t address);
void frame_table_free(struct frame_table *table);
