#include "profile/files/process_pools.h"

#include "cprof_pool.h"

enum { HOOKS_WITH_CLOCK = CPROF_HOOKS_INSTRUMENT | CPROF_HOOKS_PG | CPROF_HOOKS_BLOCKS };

static void add_to_pool(const struct process_reader *reader, struct thread_row *pool, uint32_t row,
                        uint64_t calls_before)
{
    builder_fact(reader->builder, FACT_POOLED_THREAD, &(struct pooled_thread){row, pool->row});
    struct thread *threads = builder_profile(reader->builder)->threads.items;
    /* Other counts are not numbered, so there is no telling whose they were. */
    if (reader->process.hooks & ~(uint32_t)HOOKS_WITH_CLOCK) {
        threads[row].calls_known = threads[pool->row].calls_known = false;
        return;
    }
    /* The latest thread has had all the rest so far. A file that was cut off has too few. */
    const uint64_t rest = pool->calls > calls_before ? pool->calls - calls_before : 0;
    if (rest > pool->latest_calls)
        return;
    threads[pool->latest_row].calls -= rest;
    threads[row].calls += rest;
    pool->latest_row = row;
    pool->latest_calls = rest;
}

void read_pooled_threads(const struct process_reader *reader, const struct map *by_ref,
                         struct thread_row *rows)
{
    for (size_t i = 0; i < reader->file->records.count; i++) {
        const struct file_record *record = &reader->file->records.items[i];
        for (uint32_t at = 0;
             record->header.tag == CPROF_TAG_POOLED_THREAD && at < record->header.count; at++) {
            struct cprof_pooled_thread stored;
            profile_file_item(reader->file, record, at, &stored, sizeof stored);
            const uint32_t thread = map_get(by_ref, stored.thread, 0);
            const uint32_t pool = map_get(by_ref, stored.pool, 0);
            if (thread != NO_ID && pool != NO_ID)
                add_to_pool(reader, &rows[pool], rows[thread].row, stored.calls_before);
        }
    }
}
