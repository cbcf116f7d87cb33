#include "profile/files/process_heap.h"

#include "base/number_text.h"
#include "object/object.h"
#include "profile/builder/events.h"

static uint64_t held_at_peak(const struct cprof_holder *holder, uint64_t peak)
{
    return holder->peak >= peak ? holder->at_peak : holder->live;
}

struct heap_sums {
    uint64_t live, at_peak;
};

static struct heap_sums sum_holders(const struct profile_file *file, uint64_t peak)
{
    struct heap_sums sums = {0};
    for (size_t i = 0; i < file->records.count; i++) {
        const struct file_record *record = &file->records.items[i];
        for (uint32_t at = 0; record->header.tag == CPROF_TAG_SAMPLE && at < record->header.count;
             at++) {
            struct cprof_holder holder;
            profile_file_item(file, record, at, &holder, sizeof holder);
            sums.live += holder.live;
            sums.at_peak += held_at_peak(&holder, peak);
        }
    }
    return sums;
}

static void add_level(const struct process_reader *reader, uint64_t elapsed_ns, uint64_t bytes)
{
    builder_fact(reader->builder, FACT_HEAP_LEVEL,
                 &(struct heap_level){reader->file->header.run_id, reader->process.pid,
                                      reader->process.start_ns + elapsed_ns, bytes});
}

/* Each level is known at its interval's end, and stands from the middle of it. */
static void read_levels(const struct process_reader *reader, const struct cprof_heap *heap,
                        uint64_t live)
{
    const size_t most = builder_options(reader->builder)->moments_per_input;
    if (!most || !heap->interval_ns || heap->level_count > CPROF_HEAP_LEVELS)
        return;
    add_level(reader, 0, 0);
    uint64_t last = 0;
    for (size_t i = 0; i < heap->level_count; i += 1 + heap->level_count / most) {
        if (heap->levels[i] != last)
            add_level(reader, i * heap->interval_ns + heap->interval_ns / 2, heap->levels[i]);
        last = heap->levels[i];
    }
    add_level(reader, heap->level_count * heap->interval_ns + 1, live);
}

static void note_heap_losses(const struct process_reader *reader, const struct cprof_heap *heap)
{
    struct profile *profile = builder_profile(reader->builder);
    if (heap->unfollowed)
        profile_note(profile, "heap-unfollowed",
                     "%s: Allocations and frees not followed: %s. The runtime had no memory for "
                     "them, or a signal handler interrupted the allocator. heap-live and heap-peak "
                     "are off by their sizes.",
                     reader->file->path, count_text(heap->unfollowed).text);
    if (heap->unseen_frees)
        profile_note(profile, "heap-unseen-frees",
                     "%s: At least %s blocks were freed unseen, by an allocator's own interface or "
                     "by inlined code. Such a block counts in heap-live and heap-peak until its "
                     "address is used again.",
                     reader->file->path, count_text(heap->unseen_frees).text);
}

/* The runtime finds allocators by their exported names. Only the symbol table tells of others. */
static void note_hidden_allocator(const struct process_reader *reader)
{
    static const char *const names[] = {"malloc",   "je_malloc", "_rjem_malloc",
                                        "dlmalloc", "rpmalloc",  "mi_malloc"};
    struct profile *profile = builder_profile(reader->builder);
    const uint32_t id = profile->processes.items[reader->process_id].program;
    const struct image *program = id == NO_ID ? NULL : &profile->images.items[id];
    for (size_t i = 0; program && program->object && i < COUNT_OF(names); i++) {
        const struct symbol *symbol = object_symbol_named(program->object, names[i]);
        if (!symbol)
            continue;
        if (symbol->local || i > 0)
            profile_note(profile, "heap-hidden",
                         "%s has an allocator of its own, %s, that it does not export as malloc. "
                         "The heap figures leave out what that allocates.",
                         program->path, names[i]);
        return;
    }
}

static bool has_heap_event(const struct process_reader *reader)
{
    for (size_t type = 0; type < PROFILE_EVENTS_MAX; type++)
        if (event_types[type].kind == CPROF_EVENT_HEAP && reader->events[type] != NO_ID)
            return true;
    return false;
}

void read_heap(struct process_reader *reader)
{
    const struct profile_file *file = reader->file;
    if (has_heap_event(reader))
        note_hidden_allocator(reader);
    for (size_t i = 0; i < file->records.count; i++) {
        const struct file_record *record = &file->records.items[i];
        if (record->header.tag != CPROF_TAG_HEAP || !record->header.count)
            continue;
        struct cprof_heap heap;
        profile_file_item(file, record, 0, &heap, sizeof heap);
        const struct heap_sums sums = sum_holders(file, heap.peak);
        /* The runtime notices a peak only at certain steps, so the process may hold more by now. */
        reader->heap_peak = sums.live >= sums.at_peak ? UINT64_MAX : heap.peak;
        read_levels(reader, &heap, sums.live);
        note_heap_losses(reader, &heap);
        return;
    }
}

void read_holder(struct process_reader *reader, const struct cprof_holder *holder,
                 struct sample place)
{
    for (size_t type = 0; type < PROFILE_EVENTS_MAX; type++) {
        if (event_types[type].kind != CPROF_EVENT_HEAP_LIVE)
            continue;
        const uint64_t bytes =
            event_types[type].is_peak ? held_at_peak(holder, reader->heap_peak) : holder->live;
        place.event = reader->events[type];
        /* With its hits, a stack that has freed everything keeps its row, and shows 0. */
        place.amount = (struct amount){bytes <= INT64_MAX ? bytes : 0, holder->sample.hits, 0};
        builder_sample(reader->builder, &place);
    }
}
