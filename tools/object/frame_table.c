#include "object/frame_table.h"

#include "eh_frame.h"

static void read_table(struct frame_table *table, const struct elf_file *elf)
{
    const struct elf_section *section = elf_section_named(elf, ".eh_frame");
    table->is_read = true;
    if (!section)
        return;
    const struct eh_section frames = {section->contents.data, section->contents.size,
                                      section->address};
    struct eh_fde fde;
    uint32_t count = 0;
    for (size_t next = 0; eh_next_fde(&frames, &next, &fde);)
        range_index_add(&table->functions, fde.start, fde.end, count++);
    range_index_finish(&table->functions);
}

const struct address_range *frame_table_find(struct frame_table *table, const struct elf_file *elf,
                                             uint64_t address)
{
    if (!table->is_read)
        read_table(table, elf);
    const size_t at = range_index_seek(&table->functions, address);
    const struct address_range *ranges = table->functions.ranges.items;
    return at < table->functions.ranges.count && ranges[at].start <= address ? &ranges[at] : NULL;
}

void frame_table_free(struct frame_table *table)
{
    range_index_free(&table->functions);
}
