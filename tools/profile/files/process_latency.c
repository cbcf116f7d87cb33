#include "profile/files/process_latency.h"

#include "cprof_latency.h"

static void read_choice(struct process_reader *reader, const struct file_record *record,
                        uint32_t at)
{
    struct latency_choice choice = {0};
    if (record->header.tag == CPROF_TAG_UNMATCHED_GLOB) {
        struct cprof_unmatched_glob glob;
        profile_file_item(reader->file, record, at, &glob, sizeof glob);
        choice = (struct latency_choice){reader_text(reader, glob.glob, NULL), .is_glob = true,
                                         .flags = glob.has_matched ? CHOICE_HAS_MATCHED : 0};
    } else {
        struct cprof_timed_function timed;
        profile_file_item(reader->file, record, at, &timed, sizeof timed);
        if (!timed.address) /* A live file may show an item before it is filled. */
            return;
        const uint32_t function = reader_function_at(reader, timed.module, timed.address);
        choice.name = builder_profile(reader->builder)->functions.items[function].name;
        choice.refusal =
            timed.refusal ? reader_text(reader, timed.refusal, "no reason was given") : NULL;
        choice.flags = timed.flags & CPROF_TIMED_MAY_MISS_RETURNS ? CHOICE_MAY_MISS_RETURNS : 0;
    }
    if (choice.name)
        builder_fact(reader->builder, FACT_LATENCY_CHOICE, &choice);
}

void read_latency_choices(struct process_reader *reader)
{
    for (size_t i = 0; i < reader->file->records.count; i++) {
        const struct file_record *record = &reader->file->records.items[i];
        const uint32_t tag = record->header.tag;
        for (uint32_t at = 0;
             (tag == CPROF_TAG_TIMED_FUNCTION || tag == CPROF_TAG_UNMATCHED_GLOB) &&
             at < record->header.count;
             at++)
            read_choice(reader, record, at);
    }
}

/* The call's stack, ending in `function`. */
static uint32_t frame_of(struct process_reader *reader, const struct cprof_slow_call *call,
                         uint32_t function)
{
    struct cprof_node node;
    uint32_t frame = reader_node_frame(reader, call->node, &node);
    if (call->top && node.arc != call->top)
        frame = reader_push(reader, frame, call->top);
    const struct frame *frames = builder_profile(reader->builder)->frames.items;
    for (uint32_t id = frame; id != NO_ID; id = frames[id].parent)
        if (frames[id].function == function)
            return id;
    return builder_frame(reader->builder, frame, function, NO_ID);
}

static void read_latency(struct process_reader *reader, uint32_t thread,
                         const struct cprof_latency *stored)
{
    if (!stored->entered)
        return;
    const uint32_t function = reader_function_at(reader, stored->module, stored->address);
    bool has_returned = false;
    for (uint32_t i = 0; i < CPROF_LATENCY_BUCKETS; i++) {
        if (stored->buckets[i])
            builder_fact(reader->builder, FACT_LATENCY_BUCKET,
                         &(struct latency_bucket){thread, function, i, stored->buckets[i]});
        has_returned |= stored->buckets[i] != 0;
    }
    builder_fact(reader->builder, FACT_LATENCY_SUM,
                 &(struct latency_sum){thread, function, stored->entered, stored->total_ns,
                                       has_returned ? stored->min_ns : UINT64_MAX, stored->max_ns});
    for (size_t i = 0; i < CPROF_SLOWEST_CALLS; i++) {
        const struct cprof_slow_call *call = &stored->slowest[i];
        if (call->elapsed_ns)
            builder_fact(
                reader->builder, FACT_SLOW_CALL,
                &(struct slow_call){thread, frame_of(reader, call, function), call->elapsed_ns,
                                    reader->process.start_ns + call->start_ns, call->tid, 1});
    }
}

void read_thread_latencies(struct process_reader *reader, const struct thread_records *records)
{
    for (size_t i = 0; i < records->count; i++) {
        const struct file_record *record = records->items[i];
        for (uint32_t at = 0; record->header.tag == CPROF_TAG_LATENCY && at < record->header.count;
             at++) {
            struct cprof_latency stored;
            profile_file_item(reader->file, record, at, &stored, sizeof stored);
            read_latency(reader, records->thread, &stored);
        }
    }
}
