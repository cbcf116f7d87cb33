#include "count/arcs.h"

#include "base/system.h"
#include "count/hooks_seen.h"
#include "count/recursion.h"
#include "modules/modules.h"

enum { FIRST_SLOTS = 256, GROWTH = 2, LARGE_SLOTS = 1 << 18 };

/* A REPEAT twin counts for nothing, but the hooks treat every arc alike. */
static struct arc_activity *unused_activity(struct lane *lane)
{
    return arena_take(&lane->arena, sizeof(struct arc_activity));
}

/* A new function is named after `first`. */
static struct arc_activity *activity_for(struct lane *lane, struct index_key key,
                                         struct cprof_arc *first)
{
    struct arc_activity *activity = (struct arc_activity *)index_get(&lane->activities, key);
    if (activity)
        return activity;
    activity = unused_activity(lane);
    if (!activity)
        return NULL;
    *activity = (struct arc_activity){.latest = &no_arc.tally, .name = first ? first->self : 0};
    if (first)
        first->runtime_activity = activity;
    signal_fence();
    index_put(&lane->activities, &lane->arena, key, (uintptr_t)activity);
    return activity;
}

static void link_arc(struct lane *lane, struct cprof_arc *arc)
{
    struct cprof_arc **bucket = arc_bucket(lane, arc->pc, arc->site);
    arc->runtime_next = *bucket;
    signal_fence();
    *bucket = arc;
}

bool arc_is_loaded(const struct cprof_arc *arc)
{
    return module_is_loaded(arc->pc_module) && module_is_loaded(arc->site_module) &&
           module_is_loaded(arc->callee_module);
}

/* Empties the table into one chain, the dormant arcs included. */
static struct cprof_arc *unlink_all(struct lane *lane)
{
    struct cprof_arc *all = lane->dormant_arcs;
    lane->dormant_arcs = NULL;
    for (size_t i = 0; i < lane->arc_slots; i++) {
        for (struct cprof_arc *arc = lane->arc_buckets[i], *next; arc; arc = next) {
            next = arc->runtime_next;
            arc->runtime_next = all;
            all = arc;
        }
    }
    return all;
}

/* Signals are blocked. */
static void rebuild(struct lane *lane, struct cprof_arc **buckets, size_t slots)
{
    struct cprof_arc *arc = unlink_all(lane);
    for (size_t i = 0; i < slots; i++)
        buckets[i] = NULL;
    lane->arc_buckets = buckets;
    lane->arc_slots = slots;
    for (struct cprof_arc *next; arc; arc = next) {
        next = arc->runtime_next;
        if (arc_is_loaded(arc)) {
            link_arc(lane, arc);
        } else {
            arc->runtime_next = lane->dormant_arcs;
            lane->dormant_arcs = arc;
        }
    }
}

void arcs_refresh(struct lane *lane)
{
    if (lane->arc_slots)
        rebuild(lane, lane->arc_buckets, lane->arc_slots);
}

static void grow_if_crowded(struct lane *lane)
{
    if (lane->arc_count < lane->arc_slots * (lane->arc_slots < LARGE_SLOTS ? 1 : 2))
        return;
    const size_t slots = lane->arc_slots ? lane->arc_slots * GROWTH : FIRST_SLOTS;
    struct cprof_arc **buckets = arena_take(&lane->arena, slots * sizeof(uintptr_t));
    if (!buckets)
        return;
    const signal_mask saved = signals_block();
    struct cprof_arc **old_buckets = lane->arc_buckets;
    rebuild(lane, buckets, slots);
    arena_discard((void *)old_buckets, slots / GROWTH * sizeof(uintptr_t));
    signals_restore(saved);
}

struct cprof_arc *arc_add(struct lane *lane, const struct arc_key *key, uint16_t flags)
{
    grow_if_crowded(lane);
    cprof_ref self = 0;
    struct cprof_arc *arc = lane->arc_slots ? list_reserve(&lane->arcs, &self) : NULL;
    if (!arc)
        return NULL;
    *arc = (struct cprof_arc){.tally.arc = arc,
                              .pc = key->pc,
                              .site = key->site,
                              .callee = key->callee,
                              .caller = key->caller,
                              .flags = flags,
                              .pc_module = module_at(key->pc),
                              .site_module = module_at(key->site - 1),
                              .callee_module = module_at(key->callee),
                              .self = self};
    /* Before anything refers to it, in case a handler jumps away from here. */
    list_commit(&lane->arcs);
    struct arc_activity *callee =
        activity_for(lane, (struct index_key){arc->callee, arc->callee_module, KEY_FUNCTION}, arc);
    if (!callee)
        return NULL;
    arc->runtime_activity = callee;
    if (!(flags & CPROF_ARC_LEAN))
        recursion_add_arc(lane, arc);
    note_hooks_seen(flags & CPROF_ARC_LEAN ? CPROF_HOOKS_PG_LEAN
                    : flags & CPROF_ARC_PG ? CPROF_HOOKS_PG
                                           : CPROF_HOOKS_INSTRUMENT);
    link_arc(lane, arc);
    lane->arc_count++;
    return arc;
}

static struct cprof_arc *add_twin(struct lane *lane, struct cprof_arc *base, uint16_t kind,
                                  struct arc_activity *activity)
{
    cprof_ref self = 0;
    struct cprof_arc *twin = activity ? list_reserve(&lane->arcs, &self) : NULL;
    if (!twin)
        return NULL;
    *twin = *base;
    twin->tally = (struct cprof_tally){.arc = twin};
    twin->first_seq = 0;
    twin->flags |= kind;
    twin->self = self;
    twin->runtime_activity = activity;
    twin->runtime_next = base;
    twin->runtime_recursive = NULL;
    list_commit(&lane->arcs);
    return twin;
}

/* An arc leads to its REPEAT twin, and that to the INNER one. */
struct cprof_arc *arc_variant(struct lane *lane, struct cprof_arc *arc)
{
    const struct cprof_tally *outermost = arc->runtime_activity->latest;
    if (!(arc->flags & ARC_MAY_RECURSE) || !tally_is_open(outermost))
        return arc;
    if (!arc->runtime_recursive)
        arc->runtime_recursive = add_twin(lane, arc, CPROF_ARC_REPEAT, unused_activity(lane));
    struct cprof_arc *repeat = arc->runtime_recursive;
    if (!repeat || outermost->arc->caller == arc->caller)
        return repeat;
    if (!repeat->runtime_recursive) {
        const struct index_key pair = {arc->runtime_activity->name, arc->caller, KEY_PAIR};
        repeat->runtime_recursive =
            add_twin(lane, arc, CPROF_ARC_INNER, activity_for(lane, pair, NULL));
    }
    struct cprof_arc *inner = repeat->runtime_recursive;
    return inner && tally_is_open(inner->runtime_activity->latest) ? repeat : inner;
}
