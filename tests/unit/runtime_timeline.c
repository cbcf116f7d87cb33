/* Feeds the runtime's timeline hours of made-up samples, with room for a few hundred. */
#include "support/unit.h"

#include <stdlib.h>

#include "base/settings.h"
#include "base/system.h"
#include "file/store.h"
#include "sample/timeline.h"

#define PERIOD UINT64_C(4000000)

enum { SAMPLES = 2000000, BUDGET = 64 << 10, TENTHS = 10, IDLE_ITEM = 9 };

/* What timeline.c needs of the runtime. */
struct settings settings = {.timeline_bytes = BUDGET, .periods = {PERIOD, PERIOD}};
static struct cprof_timeline header;
static struct cprof_record *tables[256];
static size_t table_count, bytes_taken;

void lock_acquire(struct lock *lock)
{
    lock->word = 1;
}

void lock_release(struct lock *lock)
{
    lock->word = 0;
}

bool lock_is_mine(const struct lock *lock)
{
    return lock->word;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the header fixes the type. */
void *list_reserve(struct item_list *list, cprof_ref *ref)
{
    return list->tag == CPROF_TAG_TIMELINE && !ref ? &header : NULL;
}

void list_commit(struct item_list *list)
{
    (void)list;
}

const struct cprof_record *store_table(struct item_list *list, size_t count)
{
    const size_t size = sizeof(struct cprof_record) + count * list->item_size;
    bytes_taken += size;
    tables[table_count] = calloc(1, size);
    tables[table_count]->size = (uint32_t)size;
    tables[table_count]->count = (uint32_t)count;
    return tables[table_count++];
}

/* By item and tenth of the run. */
static double seen[IDLE_ITEM + 1][TENTHS];
static size_t idle_entries;

static void read_entry(const struct cprof_moment *entry)
{
    if (!entry->item || (entry->rank & (CPROF_MOMENT_OPEN - 1U)) < header.level)
        return;
    const uint64_t start = ((uint64_t)entry->start_high << 16 | entry->start_low) * 1000;
    const unsigned thinnings = header.level > entry->spared ? header.level - entry->spared : 0;
    seen[entry->item][start * TENTHS / (SAMPLES * PERIOD)] +=
        (double)(entry->value << thinnings) / ((double)(SAMPLES * PERIOD) / TENTHS);
    idle_entries += entry->item == IDLE_ITEM;
}

int main(void)
{
    struct timeline_stream busy = {0}, idle = {0};
    timeline_begin(1);
    /* The busy thread's two items alternate, which keeping every second entry would never show. */
    for (uint64_t i = 1; i < SAMPLES; i++) {
        timeline_add(&busy, CPROF_EVENT_CPU, (cprof_ref)(1 + i % 2), 1 + i * PERIOD, PERIOD);
        timeline_add(&idle, CPROF_EVENT_WALL, IDLE_ITEM, 1 + i * PERIOD, PERIOD);
    }
    CHECK_BETWEEN((double)bytes_taken, BUDGET * 0.99, BUDGET);
    for (size_t table = 0; table < table_count; table++)
        for (size_t i = 0; i < tables[table]->count; i++)
            read_entry((const struct cprof_moment *)(tables[table] + 1) + i);
    double idle_sum = 0;
    for (size_t tenth = 0; tenth < TENTHS; tenth++) {
        CHECK_BETWEEN(seen[1][tenth] + seen[2][tenth], 0.98, 1.02);
        CHECK_BETWEEN(seen[1][tenth], 0.3, 0.7);
        idle_sum += seen[IDLE_ITEM][tenth] / TENTHS;
    }
    CHECK_BETWEEN(idle_sum, 0.999, 1.001);
    CHECK_EQUAL(idle_entries, 2); /* An entry's span is at most 71 minutes. */
    return unit_finish();
}
