#include "profile/files/process_timeline.h"

enum { NS_PER_US = 1000 };

struct timed_item {
    struct cprof_moment stored;
    struct sample sample; /* All of the item's. */
    uint32_t stream;
};

/* Of one thread and event. */
struct stream_sums {
    double sampled, on_timeline;
};

static uint32_t rank_of(const struct cprof_moment *stored)
{
    return stored->rank & (CPROF_MOMENT_OPEN - 1);
}

static void drop_thinned(struct process_timeline *timeline)
{
    size_t kept = 0;
    for (size_t i = 0; i < timeline->entries.count; i++)
        if (rank_of(&timeline->entries.items[i]) >= timeline->level)
            timeline->entries.items[kept++] = timeline->entries.items[i];
    timeline->entries.count = kept;
}

static int compare_by_item(const void *left, const void *right)
{
    const struct cprof_moment *a = left, *b = right;
    return COMPARE(a->item, b->item);
}

static void gather_record(struct process_timeline *timeline, const struct profile_file *file,
                          const struct file_record *record)
{
    for (uint32_t at = 0; record->header.tag == CPROF_TAG_MOMENT && at < record->header.count;
         at++) {
        struct cprof_moment entry;
        profile_file_item(file, record, at, &entry, sizeof entry);
        if (entry.item && entry.value)
            array_push(&timeline->entries, entry);
    }
    if (record->header.tag == CPROF_TAG_TIMELINE && record->header.count) {
        struct cprof_timeline header;
        profile_file_item(file, record, 0, &header, sizeof header);
        timeline->level = header.level < CPROF_MOMENT_LEVELS ? header.level : CPROF_MOMENT_LEVELS;
    }
}

struct process_timeline timeline_gather(const struct profile_file *file, size_t most)
{
    struct process_timeline timeline = {0};
    for (size_t i = 0; most && i < file->records.count; i++)
        gather_record(&timeline, file, &file->records.items[i]);
    drop_thinned(&timeline);
    while (timeline.entries.count > most && timeline.level < CPROF_MOMENT_LEVELS) {
        timeline.level++;
        drop_thinned(&timeline);
    }
    array_sort(&timeline.entries, compare_by_item);
    return timeline;
}

/* How many entries this one stands for. */
static double weight_of(const struct process_timeline *timeline, const struct cprof_moment *stored)
{
    return timeline->level > stored->spared
               ? (double)(UINT64_C(1) << (timeline->level - stored->spared))
               : 1;
}

static size_t first_entry_of(const struct process_timeline *timeline, cprof_ref item)
{
    size_t low = 0;
    for (size_t high = timeline->entries.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (timeline->entries.items[middle].item < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void timeline_see_sample(struct process_timeline *timeline, cprof_ref item,
                         const struct sample *sample)
{
    if (!timeline->entries.count || !sample->amount.value)
        return;
    const uint32_t stream = map_intern(&timeline->stream_ids, sample->thread, sample->event,
                                       (uint32_t)timeline->streams.count);
    if (stream == timeline->streams.count)
        array_push(&timeline->streams, (struct stream_sums){0});
    struct stream_sums *sums = &timeline->streams.items[stream];
    sums->sampled += (double)sample->amount.value;
    for (size_t i = first_entry_of(timeline, item);
         i < timeline->entries.count && timeline->entries.items[i].item == item; i++) {
        const struct cprof_moment *stored = &timeline->entries.items[i];
        array_push(&timeline->timed, (struct timed_item){*stored, *sample, stream});
        sums->on_timeline += (double)stored->value * weight_of(timeline, stored);
    }
}

static uint64_t rounded(double value)
{
    return value < (double)INT64_MAX ? (uint64_t)(value + 0.5) : INT64_MAX;
}

static struct moment moment_of(const struct process_timeline *timeline,
                               const struct timed_item *entry, uint32_t process)
{
    const struct cprof_moment *stored = &entry->stored;
    const struct sample *sample = &entry->sample;
    const struct stream_sums *sums = &timeline->streams.items[entry->stream];
    const uint64_t start_ns = ((uint64_t)stored->start_high << 16 | stored->start_low) * NS_PER_US;
    /* What thinning kept is a little more or less than its share. The samples have the true sum. */
    const double weight =
        weight_of(timeline, stored) * (timeline->level ? sums->sampled / sums->on_timeline : 1);
    const uint64_t hits =
        rounded((double)sample->amount.hits * (double)stored->value / (double)sample->amount.value);
    return (struct moment){.thread = sample->thread,
                           .event = sample->event,
                           .frame = sample->frame,
                           .location = sample->frame == NO_ID ? NO_ID : sample->location,
                           .start_ns = start_ns,
                           .end_ns = start_ns + (uint64_t)stored->span_us * NS_PER_US,
                           .clock = 1 + (uint64_t)process,
                           .value = rounded((double)stored->value * weight),
                           .hits = hits && timeline->level <= stored->spared ? hits : 1,
                           .level = timeline->level};
}

void timeline_finish(struct process_timeline *timeline, struct builder *builder, uint32_t process)
{
    for (size_t i = 0; i < timeline->timed.count; i++) {
        const struct moment moment = moment_of(timeline, &timeline->timed.items[i], process);
        builder_fact(builder, FACT_MOMENT, &moment);
    }
    array_free(&timeline->entries);
    array_free(&timeline->timed);
    array_free(&timeline->streams);
    map_free(&timeline->stream_ids);
}
