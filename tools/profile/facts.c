#include "profile/facts.h"

#include <stddef.h>

#define TABLE(member, type)                                                                        \
    .name = "merged-" #type, .array = offsetof(struct profile, member),                            \
    .row_size = sizeof(struct type)
#define FIELD(type, member, role)                                                                  \
    {                                                                                              \
        FIELD_##role, offsetof(struct type, member), false                                         \
    }
#define OPTIONAL(type, member, role)                                                               \
    {                                                                                              \
        FIELD_##role, offsetof(struct type, member), true                                          \
    }

const struct fact_type fact_types[FACT_KINDS] = {
    [FACT_BLOCK] = {TABLE(blocks, block), .merged_tag = 76,
                    .fields = {FIELD(block, count, SUM), FIELD(block, function, FUNCTION),
                               FIELD(block, location, LOCATION), OPTIONAL(block, thread, OWNER)}},
    [FACT_CONTEXT] = {TABLE(contexts, context), .merged_tag = 78,
                      .fields = {FIELD(context, calls, SUM), FIELD(context, thread, THREAD),
                                 FIELD(context, frame, FRAME)}},
    [FACT_SHORTFALL] = {TABLE(shortfalls, shortfall), .merged_tag = 80, .is_sampled = true,
                        .may_shrink = true,
                        .fields = {FIELD(shortfall, cause, KEY), FIELD(shortfall, amount, SUM),
                                   FIELD(shortfall, detail, MAX), FIELD(shortfall, event, EVENT)}},
    [FACT_MOMENT] = {TABLE(moments, moment), .merged_tag = 81, .is_sampled = true, .is_log = true,
                     .fields = {FIELD(moment, start_ns, KEY), FIELD(moment, end_ns, KEY),
                                FIELD(moment, clock, KEY), FIELD(moment, value, SUM),
                                FIELD(moment, hits, SUM), FIELD(moment, level, MAX),
                                FIELD(moment, thread, THREAD), FIELD(moment, event, EVENT),
                                OPTIONAL(moment, frame, FRAME),
                                OPTIONAL(moment, location, LOCATION)}},
    [FACT_LATENCY_CHOICE] =
        {TABLE(latency_choices, latency_choice), .merged_tag = 92, .is_sampled = true,
         .fields = {FIELD(latency_choice, is_glob, KEY), FIELD(latency_choice, flags, MAX),
                    FIELD(latency_choice, name, TEXT), FIELD(latency_choice, refusal, TEXT)}},
    [FACT_LATENCY_SUM] =
        {TABLE(latency_sums, latency_sum), .merged_tag = 93, .is_sampled = true,
         .fields = {FIELD(latency_sum, entered, SUM), FIELD(latency_sum, total_ns, SUM),
                    FIELD(latency_sum, min_ns, MIN), FIELD(latency_sum, max_ns, MAX),
                    FIELD(latency_sum, thread, THREAD), FIELD(latency_sum, function, FUNCTION)}},
    [FACT_LATENCY_BUCKET] = {TABLE(latency_buckets, latency_bucket), .merged_tag = 94,
                             .is_sampled = true,
                             .fields = {FIELD(latency_bucket, bucket, KEY),
                                        FIELD(latency_bucket, calls, SUM),
                                        FIELD(latency_bucket, thread, THREAD),
                                        FIELD(latency_bucket, function, FUNCTION)}},
    [FACT_SLOW_CALL] = {TABLE(slow_calls, slow_call), .merged_tag = 95, .is_sampled = true,
                        .may_shrink = true,
                        .fields = {FIELD(slow_call, elapsed_ns, KEY),
                                   FIELD(slow_call, start_ns, KEY), FIELD(slow_call, tid, KEY),
                                   FIELD(slow_call, times, SUM), FIELD(slow_call, thread, THREAD),
                                   FIELD(slow_call, frame, FRAME)}},
    [FACT_HEAP_LEVEL] = {TABLE(heap_levels, heap_level), .merged_tag = 84,
                         .fields = {FIELD(heap_level, run_id, KEY), FIELD(heap_level, pid, KEY),
                                    FIELD(heap_level, time_ns, KEY),
                                    FIELD(heap_level, bytes, MAX)}},
    [FACT_WAIT] = {TABLE(waits, wait), .merged_tag = 86, .is_sampled = true,
                   .fields = {FIELD(wait, ns, SUM), FIELD(wait, hits, SUM),
                              FIELD(wait, offset, KEY), FIELD(wait, thread, THREAD),
                              FIELD(wait, frame, FRAME), OPTIONAL(wait, location, LOCATION),
                              FIELD(wait, system_call, TEXT), FIELD(wait, object, TEXT)}},
    [FACT_POOLED_THREAD] = {TABLE(pooled_threads, pooled_thread),
                            .fields = {FIELD(pooled_thread, thread, THREAD),
                                       FIELD(pooled_thread, pool, THREAD)}},
};

struct fact_rows fact_rows(const struct profile *profile, enum fact_kind kind)
{
    struct fact_rows rows;
    memcpy(&rows, (const char *)profile + fact_types[kind].array, sizeof rows);
    return rows;
}

void fact_set_rows(struct profile *profile, enum fact_kind kind, struct fact_rows rows)
{
    memcpy((char *)profile + fact_types[kind].array, &rows, sizeof rows);
}

struct fact fact_at(const struct profile *profile, enum fact_kind kind, size_t index)
{
    const size_t size = fact_types[kind].row_size;
    struct fact row = {0};
    memcpy(&row, fact_rows(profile, kind).items + index * size, size);
    return row;
}

void fact_store(struct profile *profile, enum fact_kind kind, size_t index, const struct fact *row)
{
    const size_t size = fact_types[kind].row_size;
    memcpy(fact_rows(profile, kind).items + index * size, row, size);
}

uint32_t fact_stored_size(const struct fact_type *type)
{
    uint32_t size = 0;
    for (const struct fact_field *field = type->fields; field->role; field++)
        size += field_stored_size(field);
    return (size + 7) / 8 * 8;
}

uint64_t fact_get(const struct fact *row, const struct fact_field *field)
{
    if (!field_is_id(field))
        return row->words[field->offset / sizeof(uint64_t)];
    uint32_t id;
    memcpy(&id, (const char *)row + field->offset, sizeof id);
    return id;
}

void fact_set(struct fact *row, const struct fact_field *field, uint64_t value)
{
    const uint32_t id = (uint32_t)value;
    if (field_is_id(field))
        memcpy((char *)row + field->offset, &id, sizeof id);
    else
        row->words[field->offset / sizeof(uint64_t)] = value;
}

const char *fact_text(const struct fact *row, const struct fact_field *field)
{
    const char *text;
    memcpy((void *)&text, (const char *)row + field->offset, sizeof text);
    return text;
}

void fact_set_text(struct fact *row, const struct fact_field *field, const char *text)
{
    memcpy((char *)row + field->offset, (const void *)&text, sizeof text);
}
