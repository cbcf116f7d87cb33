#include "sample/timeline.h"

#include "base/fork.h"
#include "base/settings.h"
#include "file/store.h"
#include "settings_syntax.h"

/* Each table adds an eighth, so that little of the file is room not yet used, and a long run still
 * has few records. There are enough for gigabytes, even if the file cuts many of them short. */
enum { LEAST_TABLE_BYTES = 1024, GROWTH_DIVISOR = 8, TABLES_MAX = 256, NS_PER_US = 1000 };

static struct timeline {
    struct cprof_timeline *header;
    uint64_t origin_ns;
    struct lock lock; /* For the rest, and for entries that are not open. */
    const struct cprof_record *tables[TABLES_MAX];
    size_t table_count, bytes;
    size_t next_table, next_entry; /* Where the search for a free entry goes on. */
} timeline RESET_ON_FORK;

void timeline_begin(uint64_t origin_ns)
{
    struct item_list list = ITEM_LIST(CPROF_TAG_TIMELINE, struct cprof_timeline);
    timeline.origin_ns = origin_ns;
    timeline.header = settings.timeline_bytes ? list_reserve(&list, NULL) : NULL;
    if (!timeline.header)
        return;
    *timeline.header = (struct cprof_timeline){0};
    list_commit(&list);
}

uint64_t timeline_elapsed(uint64_t now_ns)
{
    return now_ns > timeline.origin_ns ? now_ns - timeline.origin_ns : 0;
}

static bool add_table(void)
{
    const size_t left = settings.timeline_bytes - timeline.bytes;
    const size_t wanted = round_up(timeline.bytes / GROWTH_DIVISOR + 1, LEAST_TABLE_BYTES);
    const size_t bytes = wanted < left ? wanted : left;
    if (bytes < LEAST_TABLE_BYTES || timeline.table_count == TABLES_MAX)
        return false;
    struct item_list list = ITEM_LIST(CPROF_TAG_MOMENT, struct cprof_moment);
    const size_t count = (bytes - sizeof(struct cprof_record)) / sizeof(struct cprof_moment);
    const struct cprof_record *record = store_table(&list, count);
    timeline.bytes += record ? record->size : left; /* A file that is full is not asked again. */
    if (!record)
        return false;
    timeline.tables[timeline.table_count++] = record;
    return true;
}

static struct cprof_moment *next_free(bool *saw_closed)
{
    for (; timeline.next_table < timeline.table_count; timeline.next_table++) {
        const struct cprof_record *table = timeline.tables[timeline.next_table];
        struct cprof_moment *entries = (struct cprof_moment *)(uintptr_t)(table + 1);
        while (timeline.next_entry < table->count) {
            struct cprof_moment *entry = &entries[timeline.next_entry++];
            const uint8_t rank = load_published(&entry->rank);
            if (rank & CPROF_MOMENT_OPEN)
                continue;
            *saw_closed = true;
            if (!entry->item || rank < timeline.header->level)
                return entry;
        }
        timeline.next_entry = 0;
    }
    return NULL;
}

/* Holds the lock. NULL if the level has had to pass `rank`, or if every entry is open. */
static struct cprof_moment *find_room(uint8_t rank)
{
    for (bool from_start = false; rank >= timeline.header->level;) {
        bool saw_closed = false;
        struct cprof_moment *entry = next_free(&saw_closed);
        if (entry)
            return entry;
        if (add_table())
            continue;
        if (!timeline.table_count || (from_start && !saw_closed))
            return NULL;
        store_relaxed(&timeline.header->level, timeline.header->level + 1);
        timeline.next_table = 0;
        from_start = true;
    }
    return NULL;
}

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* A knockout tournament among a stream's runs: the rank is how many rounds this one wins. Of each
 * aligned 2^n runs exactly one has a rank of n or more, so thinning is even; and which one is
 * random, so it cannot fall in step with a loop. */
static uint8_t rounds_won(const struct timeline_stream *stream)
{
    const uint64_t seed = scramble((uintptr_t)stream ^ timeline.origin_ns);
    uint8_t round = 0;
    while (round < CPROF_MOMENT_LEVELS &&
           (stream->runs >> round & 1) ==
               (scramble(seed + (stream->runs >> round >> 1) * CPROF_MOMENT_LEVELS + round) & 1))
        round++;
    return round;
}

/* A run worth 2^n ordinary samples is spared the first n thinnings. */
static uint8_t levels_spared(enum cprof_event_kind event, uint64_t value)
{
    const uint64_t asked =
        settings.periods[event] ? settings.periods[event] : settings.periods[CPROF_EVENT_WALL];
    const uint64_t samples = value / (asked ? asked : NS_PER_SECOND / DEFAULT_HZ);
    return samples ? (uint8_t)(63 - __builtin_clzll(samples)) : 0;
}

static void write_entry(struct cprof_moment *entry, const struct timeline_stream *stream,
                        uint8_t spared, uint8_t rank)
{
    store_relaxed(&entry->span_us, (uint32_t)((stream->end_ns - stream->start_ns) / NS_PER_US));
    store_relaxed(&entry->value, stream->value);
    store_relaxed(&entry->spared, spared);
    publish(&entry->rank, (uint8_t)(rank | CPROF_MOMENT_OPEN));
}

static struct cprof_moment *open_entry(const struct timeline_stream *stream, uint8_t spared,
                                       uint8_t rank)
{
    if (lock_is_mine(&timeline.lock))
        return NULL;
    lock_acquire(&timeline.lock);
    struct cprof_moment *entry = find_room(rank);
    if (entry) {
        const uint64_t start_us = stream->start_ns / NS_PER_US;
        store_relaxed(&entry->item, 0);
        signal_fence();
        entry->start_high = (uint32_t)(start_us >> 16);
        entry->start_low = (uint16_t)start_us;
        write_entry(entry, stream, spared, rank);
        publish(&entry->item, stream->item);
    }
    lock_release(&timeline.lock);
    return entry;
}

static void begin_run(struct timeline_stream *stream, cprof_ref item, uint64_t start_ns)
{
    if (stream->entry)
        publish(&stream->entry->rank, (uint8_t)(stream->entry->rank & ~CPROF_MOMENT_OPEN));
    *stream =
        (struct timeline_stream){.start_ns = start_ns, .runs = stream->runs + 1, .item = item};
    stream->chance_rank = rounds_won(stream);
}

void timeline_add(struct timeline_stream *stream, enum cprof_event_kind event, cprof_ref item,
                  uint64_t now_ns, uint64_t value)
{
    enum { LONGEST_GAP_NS = 1000000 };
    if (!timeline.header || !item || !now_ns)
        return;
    /* A sample of time stands for the stretch before it. */
    const uint64_t end_ns = timeline_elapsed(now_ns);
    const uint64_t length = event_type(event)->default_period ? 0 : value;
    const uint64_t start_ns = end_ns > length ? end_ns - length : 0;
    /* Elapsed time leaves no gaps of its own, so there another item has the gap. */
    const uint64_t gap = event == CPROF_EVENT_WALL ? 0 : length ? length / 2 : LONGEST_GAP_NS;
    if (item != stream->item || start_ns > stream->end_ns + gap ||
        end_ns - stream->start_ns > (uint64_t)UINT32_MAX * NS_PER_US)
        begin_run(stream, item, start_ns);
    stream->end_ns = end_ns;
    stream->value += value;
    const uint8_t spared = levels_spared(event, stream->value);
    const uint8_t rank = (uint8_t)(spared + stream->chance_rank);
    if (stream->entry)
        write_entry(stream->entry, stream, spared, rank);
    else if (rank >= load_relaxed(&timeline.header->level))
        stream->entry = open_entry(stream, spared, rank);
}
