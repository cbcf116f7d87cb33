/* process_slots.c: gives each arc of a process file the calls that were counted in its slots. */
#include "profile/files/process_reader.h"

/* The arcs of one record, which were side by side in the process. */
struct arc_run {
    uint64_t address;
    const struct item_span *span;
};

struct arc_runs {
    ARRAY(struct arc_run) sorted;
};

static int compare_by_address(const void *left, const void *right)
{
    const struct arc_run *a = left, *b = right;
    return COMPARE(a->address, b->address);
}

static void list_runs(const struct process_reader *reader, struct arc_runs *runs)
{
    for (size_t i = 0; i < reader->arcs.spans.count; i++) {
        const struct item_span *span = &reader->arcs.spans.items[i];
        struct cprof_tally first;
        if (!span->record->header.count)
            continue;
        profile_file_item(reader->file, span->record, 0, &first, sizeof first);
        array_push(&runs->sorted, (struct arc_run){(uintptr_t)first.arc, span});
    }
    array_sort(&runs->sorted, compare_by_address);
}

/* NULL unless the address is that of an arc with the same owner as the table. */
static struct slot_sum *sum_for(const struct process_reader *reader, const struct arc_runs *runs,
                                const struct cprof_record *table, uint64_t address)
{
    size_t low = 0, high = runs->sorted.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (runs->sorted.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return NULL;
    const struct arc_run *run = &runs->sorted.items[low - 1];
    const struct cprof_record *arcs = &run->span->record->header;
    const uint64_t within = address - run->address, at = within / arcs->item_size;
    if (within % arcs->item_size || at >= arcs->count || arcs->thread != table->thread ||
        arcs->lane != table->lane)
        return NULL;
    return &reader->slot_sums[run->span->first_index + at];
}

static void add_table(struct process_reader *reader, const struct arc_runs *runs,
                      const struct file_record *table)
{
    for (uint32_t at = 0; at < table->header.count; at++) {
        struct cprof_tally tally;
        profile_file_item(reader->file, table, at, &tally, sizeof tally);
        if (!tally.calls && !tally.seqs)
            continue;
        struct slot_sum *sum = sum_for(reader, runs, &table->header, (uintptr_t)tally.arc);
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
    struct arc_runs runs = {0};
    list_runs(reader, &runs);
    reader->slot_sums = allocate(reader->arcs.count, sizeof *reader->slot_sums);
    for (size_t i = 0; i < reader->file->records.count; i++)
        if (reader->file->records.items[i].header.tag == CPROF_TAG_SLOT)
            add_table(reader, &runs, &reader->file->records.items[i]);
    array_free(&runs.sorted);
}
