/* process_sampling.c: what the runtime did not sample, and the time since its last sample. */
#include "profile/builder/events.h"
#include "profile/files/process_reader.h"
#include "profile/shortfalls.h"

#include <sys/stat.h>
#include <time.h>

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t signal_advice(uint64_t unusable)
{
    for (size_t i = 0; unusable && i < SPARE_SIGNALS; i++)
        if (!(unusable >> (spare_signals[i].number - 1) & 1))
            return 1 + i;
    return unusable ? 1 + SPARE_SIGNALS : 0;
}

static void read_sampling(struct process_reader *reader, uint32_t event,
                          const struct cprof_sampling *stored)
{
    for (uint64_t cause = 0; cause < CPROF_CAUSES; cause++) {
        struct shortfall row = {event, cause, stored->unsampled[cause], 0};
        if (cause == CPROF_CAUSE_SIGNAL_TAKEN)
            row.detail = signal_advice(stored->handled_signals);
        if (cause == CPROF_CAUSE_SIGNAL_BLOCKED && stored->blocked_signals)
            row.detail = signal_advice(stored->handled_signals | stored->blocked_signals);
        if (row.amount)
            builder_fact(reader->builder, FACT_SHORTFALL, &row);
    }
    builder_fact(reader->builder, FACT_SHORTFALL,
                 &(struct shortfall){event, SHORTFALL_IN_STEP, stored->in_step_ns, 0});
    builder_fact(reader->builder, FACT_SHORTFALL,
                 &(struct shortfall){event, SHORTFALL_NO_COUNTER, stored->threads_without_counter,
                                     stored->counter_error});
}

uint64_t elapsed_so_far(const struct process *process)
{
    struct timespec now;
    if (process->ended != ENDED_RUNNING || clock_gettime(CLOCK_REALTIME, &now) != 0)
        return process->wall_ns;
    const uint64_t since_start = nanoseconds(now) - process->start_ns;
    return since_start > process->wall_ns && since_start <= INT64_MAX ? since_start
                                                                      : process->wall_ns;
}

uint64_t copied_at(const char *path)
{
    struct stat status; /* Unlike the time of modification, cp -p cannot keep this one. */
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? nanoseconds(status.st_ctim) : 0;
}

void read_shortfalls(struct process_reader *reader)
{
    for (size_t i = 0; i < reader->file->records.count; i++) {
        const struct file_record *record = &reader->file->records.items[i];
        for (uint32_t at = 0; record->header.tag == CPROF_TAG_SAMPLING && at < record->header.count;
             at++) {
            struct cprof_sampling stored;
            profile_file_item(reader->file, record, at, &stored, sizeof stored);
            for (size_t type = 0; type < PROFILE_EVENTS_MAX; type++)
                if (event_types[type].kind == stored.event)
                    read_sampling(reader, reader->events[type], &stored);
        }
    }
}
