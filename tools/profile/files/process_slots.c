/* process_slots.c: gives each arc of a process file the calls that were counted in its slots. */
#include "object/range_index.h"
#include "profile/files/process_reader.h"

/* A record's arcs were side by side in the process, from this address on. It must have one. */
static uint64_t first_address(const struct process_reader *reader, const struct file_record *arcs)
{
    struct cprof_tally first;
    profile_file_item(reader->file, arcs, 0, &first, sizeof first);
    return (uintptr_t)first.arc;
}

static void index_spans(const struct process_reader *reader, struct range_index *spans)
{
    for (size_t i = 0; i < reader->arcs.spans.count; i++) {
        const struct file_record *arcs = reader->arcs.spans.items[i].record;
        if (!arcs->header.count)
            continue;
        const uint64_t start = first_address(reader, arcs);
        range_index_add(spans, start, start + (uint64_t)arcs->header.count * arcs->header.item_size,
                        (uint32_t)i);
    }
    range_index_finish(spans);
}

/* NULL unless the address is that of an arc with the same owner as the table. */
static struct slot_sum *sum_for(const struct process_reader *reader,
                                const struct range_index *spans, const struct cprof_record *table,
                                uint64_t address)
{
    const uint32_t found = range_index_find(spans, address);
    if (found == NO_ID)
        return NULL;
    const struct item_span *span = &reader->arcs.spans.items[found];
    const struct cprof_record *arcs = &span->record->header;
    const uint64_t within = address - first_address(reader, span->record),
                   at = within / arcs->item_size;
    if (within % arcs->item_size || at >= arcs->count || arcs->thread != table->thread ||
        arcs->lane != table->lane)
        return NULL;
    return &reader->slot_sums[span->first_index + at];
}

static void add_table(struct process_reader *reader, const struct range_index *spans,
                      const struct file_record *table)
{
    for (uint32_t at = 0; at < table->header.count; at++) {
        struct cprof_tally tally;
        profile_file_item(reader->file, table, at, &tally, sizeof tally);
        if (!tally.calls && !tally.seqs)
            continue;
        struct slot_sum *sum = sum_for(reader, spans, &table->header, (uintptr_t)tally.arc);
        if (!sum) {
            reader->broken_references++;
            continue;
        }
        sum->calls += tally.calls;
        sum->seqs += (uint64_t)tally.seqs;
        sum->open += tally.seqs < 0;
    }
}

void add_up_slots(struct process_reader *reader)
{
    struct range_index spans = {0};
    index_spans(reader, &spans);
    reader->slot_sums = allocate(reader->arcs.count, sizeof *reader->slot_sums);
    for (size_t i = 0; i < reader->file->records.count; i++)
        if (reader->file->records.items[i].header.tag == CPROF_TAG_SLOT)
            add_table(reader, &spans, &reader->file->records.items[i]);
    range_index_free(&spans);
}
