#include "sources/timers/ring.h"

#include "base/system.h"

/* Records are whole words, and may wrap round the end of the ring. */
static uint64_t word_of_record(const struct ring *ring, size_t index)
{
    const uint64_t *words = (const uint64_t *)((const uint8_t *)ring->page + ring->page_size);
    return words[(ring->page->tail / sizeof *words + index) % (ring->page_size / sizeof *words)];
}

static void end_throttle(struct ring *ring, uint64_t time)
{
    /* The times are elapsed time, during most of which the thread may have slept. */
    const uint64_t elapsed = time - ring->throttled_at;
    if (ring->throttled_at)
        ring->throttled_ns += elapsed < ring->longest_throttle ? elapsed : ring->longest_throttle;
    ring->throttled_at = 0;
}

bool ring_next(struct ring *ring, struct overflow *overflow)
{
    *overflow = (struct overflow){0};
    for (uint64_t head;
         ring->page && ring->page->tail < (head = load_published(&ring->page->head));) {
        const union {
            uint64_t word;
            struct perf_header fields;
        } header = {word_of_record(ring, 0)};
        const uint64_t first = word_of_record(ring, 1), second = word_of_record(ring, 2);
        /* From here the kernel may overwrite the record. */
        publish(&ring->page->tail,
                header.fields.size ? ring->page->tail + header.fields.size : head);
        switch (header.fields.type) {
        case PERF_SAMPLE:
            ring->overflows++;
            overflow->pc = (header.fields.misc & PERF_CPU_MODE) == PERF_IN_USER_CODE ? first : 0;
            return true;
        case PERF_LOST:
            ring->overflows += second;
            overflow->lost += second;
            break;
        case PERF_THROTTLE:
            ring->throttled_at = first;
            break;
        case PERF_UNTHROTTLE:
            end_throttle(ring, first);
            overflow->after_throttle = true;
            break;
        default:
            break;
        }
    }
    return false;
}

struct times {
    uint64_t enabled, running;
};

static struct times read_times(const struct perf_page *page)
{
    for (;;) {
        const uint32_t lock = load_published(&page->lock);
        const struct times times = {load_published(&page->time_enabled),
                                    load_published(&page->time_running)};
        if (lock == load_published(&page->lock))
            return times;
    }
}

struct coverage ring_coverage(const struct ring *rings, size_t count)
{
    /* Every ring is enabled all the time, but runs only while the thread is on its kind of core. */
    uint64_t enabled = 0, counted = 0, events = 0;
    for (const struct ring *ring = rings; ring < rings + count; ring++) {
        if (!ring->page)
            continue;
        const struct times times = read_times(ring->page);
        enabled = times.enabled > enabled ? times.enabled : enabled;
        counted += times.running > ring->throttled_ns ? times.running - ring->throttled_ns : 0;
        events += ring->overflows * ring->period;
    }
    const uint64_t missed = enabled > counted ? enabled - counted : 0;
    /* events * missed / counted, without floating point or overflow. */
    enum { PARTS = 1024 };
    const uint64_t parts = counted ? missed * PARTS / counted : 0;
    return (struct coverage){counted, missed,
                             events / PARTS * parts + events % PARTS * parts / PARTS};
}
