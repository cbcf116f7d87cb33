/* site_table.h: counters for places in the code that need no stack: a basic block, or a call whose
 * caller is simply the function that the place is in. Each is an item of the file; this finds it.
 */
#pragma once
#include "base/arena.h"
#include "base/system.h"
#include "cprof_format.h"

struct site_entry {
    uintptr_t site; /* A return address. */
    uint64_t *count;
    struct site_entry *next;
    uintptr_t target; /* Tells apart the calls of one site; 0 for a block. */
    cprof_module_id module;
};

/* A chained hash table, for one owner at a time. The trace-pc hook searches it in assembly. */
struct site_table {
    /* Gives a bucket's byte offset. Any thread may zero it, which leads to a bucket that is always
     * empty, and so sends the hook to C. */
    uint64_t mask;
    struct site_entry **buckets;
    size_t bucket_count, count;
    struct site_entry *dormant; /* Those of unloaded modules, in case they come back. */
    struct arena arena;
};

void site_table_open(struct site_table *table);
void site_table_close(struct site_table *table);

/* The first bucket is always empty; its entries are kept after the last one. */
static inline struct site_entry **site_bucket(const struct site_table *table, uintptr_t site)
{
    const size_t index = site / sizeof(uintptr_t) & (table->bucket_count - 1);
    return &table->buckets[index ? index : table->bucket_count];
}

/* NULL if there is none yet. */
static inline uint64_t *site_counter(const struct site_table *table, uintptr_t site,
                                     uintptr_t target)
{
    const struct site_entry *entry = table->bucket_count ? *site_bucket(table, site) : NULL;
    while (entry && (entry->site != site || entry->target != target))
        entry = entry->next;
    return entry ? entry->count : NULL;
}

/* Without memory the entry stays absent; what is then made twice, the reader adds up. */
void site_table_add(struct site_table *table, struct site_entry entry);

/* Lets the hook in assembly search it. */
void site_table_offer(struct site_table *table);

/* Sets aside the entries of unloaded modules, and brings back those of modules that have returned.
 * Signals are blocked. */
void site_table_refresh(struct site_table *table);
