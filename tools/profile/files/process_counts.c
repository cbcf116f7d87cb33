/* process_counts.c: a thread's arcs, library calls and blocks. */
#include "cprof_arc_kinds.h"
#include "profile/files/process_imports.h"

#include <string.h>

/* The runtime nests far fewer. */
enum { LANES_MAX = 256 };

static uint64_t calls_in(const struct process_reader *reader, const struct file_record *record)
{
    if (record->header.tag != CPROF_TAG_ARC)
        return 0;
    uint64_t sum = 0;
    for (uint32_t at = 0; at < record->header.count; at++) {
        struct cprof_arc arc;
        stored_arc(reader, record, at, &arc);
        sum += arc.calls;
    }
    return sum;
}

/* One thread's sequence numbers. */
struct sequence {
    uint64_t from_lane[LANES_MAX]; /* The calls in each lane and those above it. */
    uint32_t thread_number;
};

static uint32_t lane_of(const struct file_record *record)
{
    return record->header.lane < LANES_MAX ? record->header.lane : LANES_MAX - 1;
}

/* Copies of a function that are folded into one may have been active at once. */
static uint64_t give_seqs(struct process_reader *reader, const struct sequence *sequence,
                          size_t who, uint64_t seqs)
{
    while (reader->given.count <= who)
        array_push(&reader->given, (struct given_seqs){0});
    struct given_seqs *given = &reader->given.items[who];
    if (given->thread_number != sequence->thread_number)
        *given = (struct given_seqs){0, sequence->thread_number};
    const uint64_t left = sequence->from_lane[0] - given->seqs;
    const uint64_t share = seqs < left ? seqs : left;
    given->seqs += share;
    return share;
}

static uint64_t finished_seqs(const struct cprof_arc *arc, uint64_t issued)
{
    if (arc->flags & CPROF_ARC_REPEAT || !hook_keeps_stack(arc->flags))
        return 0;
    const uint64_t finished = (uint64_t)arc->seqs + (arc->seqs < 0 ? 1 + issued : 0);
    return finished <= INT64_MAX ? finished : 0;
}

/* Only where a second kind of hook could count the same calls again. */
static void remember_hook(struct process_reader *reader, uint32_t callee,
                          const struct cprof_arc *arc)
{
    const uint32_t hooks = reader->process.hooks & HOOKS_THAT_COUNT;
    if (!(hooks & (hooks - 1)))
        return;
    const struct function *function = &builder_profile(reader->builder)->functions.items[callee];
    const uint32_t kind = !hook_names_callee(arc->flags);
    if (map_intern(&reader->hook_kinds, callee, 0, kind) != kind)
        reader->hooked_twice = function->name;
    if (!function->unit)
        map_intern(&reader->hooked_symbols, (uintptr_t)function->symbol, 0, callee);
}

static void read_arc(struct process_reader *reader, const struct sequence *sequence,
                     const struct file_record *record, uint32_t at)
{
    struct cprof_arc arc;
    const cprof_ref ref = stored_arc(reader, record, at, &arc);
    const uint64_t calls = arc.calls;
    const uint64_t seqs = finished_seqs(&arc, sequence->from_lane[lane_of(record)]);
    /* A recursive arc may keep its first number in one item and its calls in others. */
    if (!calls && !seqs && !arc.first_seq)
        return;
    const struct arc_meaning *meaning = reader_arc(reader, ref, &arc);
    if (!meaning)
        return;
    const uint32_t callee = meaning->callee_plus_one - 1;
    struct counts counts = {
        .calls = calls, .has_stack = hook_keeps_stack(arc.flags), .first_seq = arc.first_seq};
    if (seqs) {
        const uint32_t pair = builder_profile(reader->builder)->sites.items[meaning->site].arc;
        counts.pair_seqs = give_seqs(reader, sequence, (size_t)pair * 2, seqs);
        if (!(arc.flags & CPROF_ARC_INNER))
            counts.callee_seqs = give_seqs(reader, sequence, (size_t)callee * 2 + 1, seqs);
    }
    builder_calls(reader->builder, meaning->site, counts);
    if (counts.has_stack && meaning->caller != NO_ID)
        builder_hooked(reader->builder, meaning->caller);
    remember_hook(reader, callee, &arc);
}

static void read_libcall(struct process_reader *reader, const struct file_record *record,
                         uint32_t at)
{
    struct cprof_libcall call;
    profile_file_item(reader->file, record, at, &call, sizeof call);
    const char *name = reader_text(reader, call.name, NULL);
    reader->broken_references += !name;
    if (!call.calls)
        return;
    const struct module *module;
    const uint32_t callee = import_callee(
        reader, name, import_target(reader, name, call.target_module, call.target, &module));
    if (callee == NO_ID || (module && module->is_patched))
        return;
    builder_thread_calls(reader->builder, call.calls);
    const uint32_t caller = reader_function_at(reader, call.site_module, call.site - 1);
    const uint32_t location = location_at(
        reader->builder, reader_address(reader, call.site_module, call.site - 1), LOCATION_OF_CALL);
    builder_calls(reader->builder, builder_site(reader->builder, caller, callee, location),
                  (struct counts){.calls = call.calls});
}

static void read_block(struct process_reader *reader, const struct file_record *record, uint32_t at)
{
    struct cprof_block stored;
    profile_file_item(reader->file, record, at, &stored, sizeof stored);
    const struct block block = {
        .function = reader_function_at(reader, stored.pc_module, stored.pc - 1),
        .location =
            location_at(reader->builder, reader_address(reader, stored.pc_module, stored.pc - 1),
                        LOCATION_OF_CODE),
        .count = stored.count,
    };
    builder_block(reader->builder, &block);
}

void read_thread_counts(struct process_reader *reader, const struct thread_records *records,
                        uint64_t calls_made)
{
    struct sequence sequence = {.thread_number = ++reader->threads_read};
    for (size_t i = 0; i < records->count; i++)
        sequence.from_lane[lane_of(records->items[i])] += calls_in(reader, records->items[i]);
    for (size_t lane = LANES_MAX - 1; lane > 0; lane--)
        sequence.from_lane[lane - 1] += sequence.from_lane[lane];
    if (calls_made > sequence.from_lane[0])
        reader->lost_calls += calls_made - sequence.from_lane[0];
    builder_thread_calls(reader->builder, sequence.from_lane[0]);
    for (size_t i = 0; i < records->count; i++) {
        const struct file_record *record = records->items[i];
        if (record->header.tag != CPROF_TAG_ARC)
            continue;
        for (uint32_t at = 0; at < record->header.count; at++) {
            if (at % ARC_BATCH == 0)
                prepare_arcs(reader, record, at);
            read_arc(reader, &sequence, record, at);
        }
    }
    for (size_t i = 0; i < records->count; i++) {
        const struct file_record *record = records->items[i];
        for (uint32_t at = 0; record->header.tag == CPROF_TAG_LIBCALL && at < record->header.count;
             at++)
            read_libcall(reader, record, at);
        for (uint32_t at = 0; record->header.tag == CPROF_TAG_BLOCK && at < record->header.count;
             at++)
            read_block(reader, record, at);
    }
}
