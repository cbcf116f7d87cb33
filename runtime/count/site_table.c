#include "count/site_table.h"

#include "modules/modules.h"

enum { FIRST_BUCKETS = 1024, GROWTH = 4, BUCKETS_PER_ENTRY = 4 };

static struct site_entry *empty_bucket;

void site_table_open(struct site_table *table)
{
    *table = (struct site_table){.buckets = &empty_bucket};
}

void site_table_close(struct site_table *table)
{
    arena_release(&table->arena);
}

static void prepend(struct site_entry **chain, struct site_entry *entry)
{
    entry->next = *chain;
    signal_fence();
    *chain = entry;
}

static void move_chain(struct site_entry **from, struct site_entry **to)
{
    while (*from) {
        struct site_entry *entry = *from;
        *from = entry->next;
        prepend(to, entry);
    }
}

/* Signals are blocked. An interrupted hook may still hold the old buckets or the old mask. */
static void rebuild(struct site_table *table, struct site_entry **buckets, size_t bucket_count)
{
    struct site_entry *entry = NULL;
    move_chain(&table->dormant, &entry);
    for (size_t i = 1; i <= table->bucket_count; i++)
        move_chain(&table->buckets[i], &entry);
    store_relaxed(&table->mask, 0);
    table->buckets = buckets;
    table->bucket_count = bucket_count;
    for (struct site_entry *next; entry; entry = next) {
        next = entry->next;
        prepend(module_is_loaded(entry->module) ? site_bucket(table, entry->site) : &table->dormant,
                entry);
    }
}

void site_table_offer(struct site_table *table)
{
    if (table->bucket_count)
        __atomic_store_n(&table->mask, (table->bucket_count - 1) * sizeof(uintptr_t),
                         __ATOMIC_SEQ_CST);
}

void site_table_refresh(struct site_table *table)
{
    if (table->bucket_count)
        rebuild(table, table->buckets, table->bucket_count);
}

static void grow_if_crowded(struct site_table *table)
{
    if (table->count * BUCKETS_PER_ENTRY < table->bucket_count)
        return;
    const size_t count = table->bucket_count ? table->bucket_count * GROWTH : FIRST_BUCKETS;
    struct site_entry **buckets = arena_take(&table->arena, (count + 1) * sizeof(uintptr_t));
    if (!buckets)
        return;
    const signal_mask saved = signals_block();
    rebuild(table, buckets, count);
    signals_restore(saved);
}

void site_table_add(struct site_table *table, struct site_entry entry)
{
    grow_if_crowded(table);
    struct site_entry *added =
        table->bucket_count ? arena_take(&table->arena, sizeof *added) : NULL;
    if (!added)
        return;
    *added = entry;
    prepend(site_bucket(table, entry.site), added);
    table->count++;
}
