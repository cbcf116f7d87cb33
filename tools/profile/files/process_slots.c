/* process_slots.c: turns the arcs of formats 1 and 2, with their slots, into today's. */
#include "object/range_index.h"
#include "profile/files/format_2.h"
#include "profile/files/process_reader.h"

/* A record's arcs were side by side in the process, from this address on. It must have one. */
static uint64_t first_address(const struct process_reader *reader, const struct file_record *arcs)
{
    struct format_2_tally first;
    profile_file_item(reader->file, arcs, 0, &first, sizeof first);
    return first.arc;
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
static struct cprof_arc *arc_with_address(const struct process_reader *reader,
                                          const struct range_index *spans,
                                          const struct cprof_record *table, uint64_t address)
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
    return &reader->old_arcs[span->first_index + at];
}

static void add_table(struct process_reader *reader, const struct range_index *spans,
                      const struct file_record *table)
{
    for (uint32_t at = 0; at < table->header.count; at++) {
        struct format_2_tally tally;
        profile_file_item(reader->file, table, at, &tally, sizeof tally);
        if (!tally.calls && !tally.seqs)
            continue;
        struct cprof_arc *arc = arc_with_address(reader, spans, &table->header, tally.arc);
        if (!arc) {
            reader->broken_references++;
            continue;
        }
        /* If one of them is open, the sum is negative too. */
        arc->calls += tally.calls;
        arc->seqs = (int64_t)((uint64_t)arc->seqs + (uint64_t)tally.seqs);
    }
}

static void convert_arcs(struct process_reader *reader, const struct item_span *span)
{
    for (uint32_t at = 0; at < span->record->header.count; at++) {
        struct format_2_arc old;
        profile_file_item(reader->file, span->record, at, &old, sizeof old);
        reader->old_arcs[span->first_index + at] =
            (struct cprof_arc){.calls = old.tally.calls,
                               .seqs = old.tally.seqs,
                               .caller = old.caller,
                               .first_seq = old.first_seq,
                               .pc = old.pc,
                               .site = old.site,
                               .callee = old.callee,
                               .flags = (uint8_t)old.flags,
                               .pc_module = old.pc_module,
                               .site_module = old.site_module,
                               .callee_module = old.callee_module};
    }
}

void convert_old_arcs(struct process_reader *reader)
{
    if (reader->file->header.version > FORMAT_2)
        return;
    reader->old_arcs = allocate(reader->arcs.count, sizeof *reader->old_arcs);
    for (size_t i = 0; i < reader->arcs.spans.count; i++)
        convert_arcs(reader, &reader->arcs.spans.items[i]);
    struct range_index spans = {0};
    index_spans(reader, &spans);
    for (size_t i = 0; i < reader->file->records.count; i++)
        if (reader->file->records.items[i].header.tag == CPROF_TAG_SLOT)
            add_table(reader, &spans, &reader->file->records.items[i]);
    range_index_free(&spans);
}
