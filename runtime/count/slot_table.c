#include "count/slot_table.h"

enum {
    FIRST_SLOTS = 16,
    SPARSE_SLOTS = 1 << 14, /* Up to here a table is a quarter full at most; then, half. */
    LARGE_SLOTS = 1 << 20,  /* Up to here tables grow fourfold; then, twofold. */
    /* A search goes upwards, and may go on into these. The last of them stays empty. */
    END_SLOTS = 7,
    /* A small table is replaced once a busy arc that is away from its home has cost this much. */
    PROBES_PER_SLOT = 4096,
};

static struct cprof_slot *slots_of(const struct cprof_record *table)
{
    return (struct cprof_slot *)(uintptr_t)(table + 1);
}

static size_t homes_in(const struct cprof_record *table)
{
    return table->count - END_SLOTS;
}

static const struct cprof_record *newest_table(const struct lane *lane)
{
    const uint32_t count = __atomic_load_n(&lane->table_count, __ATOMIC_SEQ_CST);
    return count ? lane->tables[count - 1] : NULL;
}

/* The first slot stays empty, so that a mask of 0 closes the table. */
static struct cprof_slot *home_of(const struct cprof_record *table, const struct cprof_arc *arc)
{
    const size_t index =
        slot_hash(arc->pc, arc->site) / sizeof(struct cprof_slot) & (homes_in(table) - 1);
    return &slots_of(table)[index ? index : 1];
}

/* The arc's slot, or the empty one that ends the search. */
static struct cprof_slot *search(const struct cprof_record *table, const struct cprof_arc *arc)
{
    struct cprof_slot *slot = home_of(table, arc);
    while (slot->tally.arc && slot->tally.arc != arc)
        slot++;
    return slot;
}

void slot_table_offer(const struct lane *lane)
{
    const struct cprof_record *table = newest_table(lane);
    if (!table)
        return;
    store_relaxed(&lane->stack.fast->slots, slots_of(table));
    signal_fence();
    store_relaxed(&lane->stack.fast->slot_mask, (homes_in(table) - 1) * sizeof(struct cprof_slot));
    signal_fence();
    if (load_relaxed(&lane->stack.owed))
        store_relaxed(&lane->stack.fast->slot_mask, 0);
}

static size_t next_size(const struct lane *lane, const struct cprof_record *table)
{
    if (!table)
        return FIRST_SLOTS;
    size_t homes = homes_in(table) * (homes_in(table) < LARGE_SLOTS ? 4 : 2);
    /* Most arcs of a large program are known by now, and each table on the way would stay. */
    while (homes > SPARSE_SLOTS && homes < 2 * lane->arc_count)
        homes *= 2;
    return homes;
}

static const struct cprof_record *add_table(struct lane *lane)
{
    if (lane->tables_exhausted)
        return NULL;
    const signal_mask saved = signals_block();
    struct item_list list = ITEM_LIST(CPROF_TAG_SLOT, struct cprof_slot);
    list.thread = lane->arcs.thread;
    const struct cprof_record *table =
        lane->table_count < MAX_TABLES
            ? store_table(&list, next_size(lane, newest_table(lane)) + END_SLOTS)
            : NULL;
    lane->tables_exhausted = !table;
    if (table) {
        lane->tables[lane->table_count] = table;
        __atomic_store_n(&lane->table_count, lane->table_count + 1, __ATOMIC_SEQ_CST);
        lane->slots_used = 0;
        store_relaxed(&lane->stack.fast->probe_budget,
                      homes_in(table) < SPARSE_SLOTS ? (int64_t)homes_in(table) * PROBES_PER_SLOT
                                                     : INT64_MAX);
        slot_table_offer(lane);
    }
    signals_restore(saved);
    return table;
}

/* Libraries that take turns at one address would otherwise make searches ever longer. */
static struct cprof_slot *reclaim_unloaded(struct cprof_slot *slot)
{
    for (; slot->tally.arc; slot++) {
        struct cprof_tally *tally = &slot->tally;
        struct cprof_arc *arc = tally->arc;
        if (load_relaxed(&slot->runtime_key) || arc_is_loaded(arc) || tally_is_open(tally))
            continue;
        const signal_mask saved = signals_block();
        const struct cprof_tally moved = *tally;
        /* In this order a kill loses calls, which the reader notices, and does not double them. */
        store_relaxed(&tally->calls, 0);
        store_relaxed(&tally->seqs, 0);
        signal_fence();
        store_relaxed(&arc->tally.calls, arc->tally.calls + moved.calls);
        store_relaxed(&arc->tally.seqs, arc->tally.seqs + moved.seqs);
        if (arc->runtime_activity->latest == tally)
            arc->runtime_activity->latest = &no_arc.tally;
        signals_restore(saved);
        return slot;
    }
    return NULL;
}

static bool has_room(const struct lane *lane, const struct cprof_record *table,
                     const struct cprof_slot *empty)
{
    const size_t homes = homes_in(table);
    return lane->slots_used < homes / (homes < SPARSE_SLOTS ? 4 : 2) &&
           empty + 1 < slots_of(table) + table->count;
}

static struct cprof_slot *slot_for(struct lane *lane, const struct cprof_arc *arc)
{
    const struct cprof_record *table = newest_table(lane);
    struct cprof_slot *slot = table ? search(table, arc) : NULL;
    if (slot && slot->tally.arc)
        return slot;
    struct cprof_slot *reclaimed = table ? reclaim_unloaded(home_of(table, arc)) : NULL;
    if (reclaimed)
        return reclaimed;
    if (!table || !has_room(lane, table, slot)) {
        table = add_table(lane);
        slot = table ? home_of(table, arc) : NULL;
    }
    lane->slots_used += slot != NULL;
    return slot;
}

static void spread_out(struct lane *lane)
{
    const struct cprof_record *table = newest_table(lane);
    if (!table || homes_in(table) >= SPARSE_SLOTS || !add_table(lane))
        store_relaxed(&lane->stack.fast->probe_budget, INT64_MAX);
}

void slot_table_admit(struct lane *lane, struct cprof_arc *arc, uint64_t key)
{
    if (lane->level)
        return;
    /* Many arcs are followed only once, and would be in the others' way. */
    if (!(arc->flags & ARC_FOLLOWED)) {
        store_relaxed(&arc->flags, arc->flags | ARC_FOLLOWED);
        return;
    }
    if (load_relaxed(&lane->stack.fast->probe_budget) < 0)
        spread_out(lane);
    struct cprof_slot *slot = slot_for(lane, arc);
    if (!slot || load_relaxed(&slot->runtime_key) == key)
        return;
    store_relaxed(&slot->tally.arc, arc);
    /* Either this sees a new generation, or its maker clears the key after it is set here. */
    __atomic_store_n(&slot->runtime_key, key, __ATOMIC_SEQ_CST);
    if (lane_is_stale(lane))
        store_relaxed(&slot->runtime_key, 0);
}

void slot_table_dismiss(const struct lane *lane, const struct cprof_arc *arc)
{
    const struct cprof_record *table = newest_table(lane);
    if (table)
        store_relaxed(&search(table, arc)->runtime_key, 0);
}

void slot_table_dismiss_all(const struct lane *lane)
{
    const struct cprof_record *table = newest_table(lane);
    for (uint32_t i = 0; table && i < table->count; i++)
        if (__atomic_load_n(&slots_of(table)[i].runtime_key, __ATOMIC_SEQ_CST))
            store_relaxed(&slots_of(table)[i].runtime_key, 0);
}

const struct cprof_tally *slot_table_find_open(const struct lane *lane, const struct cprof_arc *arc)
{
    const struct cprof_tally *tally = &arc->tally;
    for (uint32_t i = lane->table_count; i > 0 && !tally_is_open(tally); i--)
        tally = &search(lane->tables[i - 1], arc)->tally;
    return tally_is_open(tally) ? tally : NULL;
}

static uint64_t visit_chain(struct cprof_arc *arc, int64_t closing_clock)
{
    uint64_t calls = 0;
    for (; arc; arc = arc->runtime_next) {
        for (struct cprof_arc *twin = arc; twin;
             twin = arc->flags & ARC_MAY_RECURSE ? twin->runtime_recursive : NULL) {
            calls += twin->flags & CPROF_ARC_LEAN ? 0 : twin->tally.calls;
            if (closing_clock)
                tally_close(&twin->tally, closing_clock);
        }
    }
    return calls;
}

/* Adds up the calls, and closes what is open unless `closing_clock` is 0. */
static uint64_t visit_all(const struct lane *lane, int64_t closing_clock)
{
    uint64_t calls = visit_chain(lane->dormant_arcs, closing_clock);
    for (size_t i = 0; i < lane->arc_slots; i++)
        calls += visit_chain(lane->arc_buckets[i], closing_clock);
    for (uint32_t table = 0; table < lane->table_count; table++) {
        for (uint32_t i = 0; i < lane->tables[table]->count; i++) {
            struct cprof_tally *tally = &slots_of(lane->tables[table])[i].tally;
            if (!tally->arc || tally->arc->flags & CPROF_ARC_LEAN)
                continue;
            calls += tally->calls;
            if (closing_clock)
                tally_close(tally, closing_clock);
        }
    }
    return calls;
}

uint64_t slot_table_total_calls(const struct lane *lane)
{
    return visit_all(lane, 0);
}

void slot_table_close_all(const struct lane *lane)
{
    visit_all(lane, stack_clock(&lane->stack));
}
