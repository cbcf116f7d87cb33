#include "count/slot_table.h"

#include "modules/modules.h"

enum {
    FIRST_CAPACITY = 128,
    /* Up to the first, a table is at most an eighth full; up to the second, a quarter; then, a
     * third: an arc away from home costs a large table a miss of every cache.
     */
    SPARSE_CAPACITY = 1 << 14,
    LARGE_CAPACITY = 1 << 16,
};

const struct slot blocked_slot = {.target = (uintptr_t)&no_arc};

static struct arc_key key_of(const struct cprof_arc *arc)
{
    return (struct arc_key){arc->pc, arc->site, arc->callee, arc->caller, arc->flags};
}

static struct slot *slot_at(const struct slot_table *table, uint64_t offset)
{
    return &table->slots[offset / sizeof(struct slot) & (table->capacity - 1)];
}

static struct slot *slot_after(const struct slot_table *table, const struct slot *slot)
{
    return &table->slots[(size_t)(slot + 1 - table->slots) & (table->capacity - 1)];
}

static bool arc_is_loaded(const struct cprof_arc *arc)
{
    return module_is_loaded(arc->pc_module) && module_is_loaded(arc->site_module) &&
           module_is_loaded(arc->callee_module);
}

static bool matches(const struct slot *slot, const struct arc_key *key)
{
    const struct cprof_arc *arc = slot_arc(slot);
    return arc->pc == key->pc && arc->site == key->site && arc->caller == key->caller &&
           arc->callee == key->callee && arc_is_loaded(arc);
}

struct slot *slot_find(const struct slot_table *table, const struct arc_key *key)
{
    struct slot *slot = table->capacity ? slot_at(table, slot_home(key)) : NULL;
    if (!slot || !slot->target)
        return NULL;
    if (matches(slot, key))
        return slot;
    for (slot = slot_at(table, slot_overflow(key)); slot->target; slot = slot_after(table, slot))
        if (matches(slot, key))
            return slot;
    return NULL;
}

void slot_set(struct slot *slot, struct slot contents)
{
    store_relaxed(&slot->key, 0);
    publish(&slot->target, contents.target);
    publish(&slot->key, contents.key);
}

static struct slot *fill(struct slot_table *table, struct slot *slot, struct slot contents)
{
    table->used += !slot->target;
    slot_set(slot, contents);
    return slot;
}

/* Libraries that take turns at one address would otherwise make searches ever longer. */
static bool is_vacant(const struct slot *slot, bool may_evict)
{
    return !slot->target || (may_evict && !arc_is_loaded(slot_arc(slot)));
}

static inline struct slot *vacancy(const struct slot_table *table, const struct arc_key *key,
                                   bool may_evict)
{
    struct slot *slot = slot_at(table, slot_home(key));
    if (is_vacant(slot, may_evict))
        return slot;
    for (slot = slot_at(table, slot_overflow(key)); !is_vacant(slot, may_evict);)
        slot = slot_after(table, slot);
    return slot;
}

static struct index_key dormant_key(const struct cprof_arc *arc)
{
    return (struct index_key){arc->pc, arc->site,
                              (uint64_t)arc->caller << 32 | (uint64_t)arc->pc_module << 16 |
                                  arc->site_module};
}

__attribute__((flatten)) struct slot *slot_add(struct slot_table *table, struct arena *arena,
                                               uintptr_t target)
{
    const struct slot added = {.target = target};
    const struct arc_key key = key_of(slot_arc(&added));
    struct slot *slot = vacancy(table, &key, true);
    if (slot->target)
        index_put(&table->dormant, arena, dormant_key(slot_arc(slot)), slot->target);
    return fill(table, slot, added);
}

uintptr_t slot_dormant_target(const struct slot_table *table, const struct cprof_arc *like)
{
    const struct slot old = {.target = index_get(&table->dormant, dormant_key(like))};
    const struct cprof_arc *arc = slot_arc(&old);
    return arc && arc->callee == like->callee && arc->callee_module == like->callee_module
               ? old.target
               : 0;
}

static bool is_crowded(const struct slot_table *table)
{
    const size_t capacity = table->capacity;
    return table->used >= capacity / (capacity <= SPARSE_CAPACITY  ? 8
                                      : capacity <= LARGE_CAPACITY ? 4
                                                                   : 3);
}

/* Searches end only at an empty slot, so some must stay. */
static bool is_full(const struct slot_table *table)
{
    return table->used >= table->capacity / 4 * 3;
}

static void copy_slots(const struct slot_table *old, struct slot_table *grown)
{
    for (const struct slot *slot = old->slots + 1; slot < old->slots + old->capacity; slot++) {
        if (!slot->target)
            continue;
        const struct arc_key key = key_of(slot_arc(slot));
        const struct slot *home = slot_at(old, slot_home(&key));
        if (home == slot || slot_arc(home) != slot_arc(slot)) /* Else left by slot_move_home. */
            fill(grown, vacancy(grown, &key, false), *slot);
    }
}

static __attribute__((noinline, flatten)) bool grow(struct slot_table *table, struct arena *arena)
{
    const struct slot_table old = *table;
    struct slot_table grown = {.capacity = !old.capacity                   ? FIRST_CAPACITY
                                           : old.capacity < LARGE_CAPACITY ? 4 * old.capacity
                                                                           : 2 * old.capacity,
                               .dormant = old.dormant};
    grown.slots = arena_take_populated(arena, grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return !is_full(table);
    fill(&grown, grown.slots, blocked_slot);
    if (old.capacity)
        copy_slots(&old, &grown);
    const signal_mask saved = signals_block();
    *table = grown;
    signals_restore(saved);
    arena_discard(old.slots, old.capacity * sizeof *old.slots);
    return true;
}

bool slot_table_reserve(struct slot_table *table, struct arena *arena)
{
    return !is_crowded(table) || grow(table, arena);
}

/* The slot that is left keeps its contents, since other searches pass through it. They are still
 * true, and are brought up to date if the arc is moved out again. */
struct slot *slot_move_home(struct slot_table *table, struct slot *slot)
{
    const struct arc_key key = key_of(slot_arc(slot));
    struct slot *home = slot_at(table, slot_home(&key));
    if (home == slot || home == table->slots || is_full(table))
        return slot;
    const struct arc_key evicted = key_of(slot_arc(home));
    struct slot *refuge = slot_at(table, slot_overflow(&evicted));
    while (refuge == home || (refuge->target && slot_arc(refuge) != slot_arc(home)))
        refuge = slot_after(table, refuge);
    fill(table, refuge, *home);
    return fill(table, home, *slot);
}
