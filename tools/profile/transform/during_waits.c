/* during_waits.c: the waits within a range of time. The timeline says where a thread was blocked,
 * and the waits at that place share its time as they do over the whole run. */
#include "profile/transform/during_waits.h"

struct place_sums {
    double in_range, in_all;
};

struct places {
    struct map ids;
    ARRAY(struct place_sums) sums;
};

static struct place_sums *sums_at(struct places *places, uint32_t thread, uint32_t frame,
                                  uint32_t location)
{
    const uint32_t fresh = (uint32_t)places->sums.count;
    const uint32_t id = map_intern(&places->ids, (uint64_t)frame << 32 | location, thread, fresh);
    if (id == fresh)
        array_push(&places->sums, (struct place_sums){0});
    return &places->sums.items[id];
}

void copy_waits_on_timeline(const struct copy *copy)
{
    const struct profile *from = copy->from;
    const uint32_t blocked = profile_event(from, "blocked");
    struct places places = {0};
    for (size_t i = 0; i < from->moments.count; i++) {
        const struct moment *moment = &from->moments.items[i];
        if (moment->event == blocked)
            sums_at(&places, moment->thread, moment->frame, moment->location)->in_range +=
                (double)moment->value;
    }
    for (size_t i = 0; i < from->waits.count; i++) {
        const struct wait *wait = &from->waits.items[i];
        sums_at(&places, wait->thread, wait->frame, wait->location)->in_all += (double)wait->ns;
    }
    for (size_t i = 0; i < from->waits.count; i++) {
        struct wait wait = from->waits.items[i];
        const struct place_sums *sums = sums_at(&places, wait.thread, wait.frame, wait.location);
        const double share = sums->in_range < sums->in_all ? sums->in_range / sums->in_all : 1;
        wait.ns = (uint64_t)((double)(wait.ns & INT64_MAX) * share);
        wait.hits = (uint64_t)((double)(wait.hits & INT64_MAX) * share + 0.5);
        wait.thread = copy->threads[wait.thread];
        wait.frame = copy->frames[wait.frame];
        wait.location = copied(copy->locations, wait.location);
        builder_fact(copy->builder, FACT_WAIT, &wait);
    }
    map_free(&places.ids);
    array_free(&places.sums);
}
