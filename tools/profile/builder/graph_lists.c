/* graph_lists.c: each arc's sites, and each function's callers and callees, by counting sorts. */
#include "profile/builder/builder_state.h"

/* Gives a list room for the `count` ids that it will get, and empties it. */
static void place_list(struct profile *profile, struct id_list *list)
{
    list->start = (uint32_t)profile->lists.count;
    profile->lists.count += list->count;
    list->count = 0;
}

static void list_add(struct profile *profile, struct id_list *list, uint32_t id)
{
    profile->lists.items[list->start + list->count++] = id;
}

static void list_sites(struct profile *profile)
{
    for (size_t id = 0; id < profile->arcs.count; id++)
        profile->arcs.items[id].sites.count = 0;
    for (size_t id = 0; id < profile->sites.count; id++)
        profile->arcs.items[profile->sites.items[id].arc].sites.count++;
    for (size_t id = 0; id < profile->arcs.count; id++)
        place_list(profile, &profile->arcs.items[id].sites);
    for (uint32_t id = 0; id < profile->sites.count; id++)
        list_add(profile, &profile->arcs.items[profile->sites.items[id].arc].sites, id);
}

/* One side of the graph: every function's callers, or its callees. Functions and arcs are too large
 * to visit at random, so the sorts work on these narrow copies. */
struct side {
    struct id_list *lists; /* By function. */
    uint32_t *others;      /* Beside the profile's `lists`: the function at the arc's far end. */
};

static void side_add(struct profile *profile, const struct side *side, uint32_t function,
                     uint32_t arc, uint32_t other)
{
    struct id_list *list = &side->lists[function];
    side->others[list->start + list->count] = other;
    list_add(profile, list, arc);
}

/* Going through one side in order to fill the other sorts the other's lists by function. */
static void refill(struct profile *profile, const struct side *filled, const struct side *from)
{
    for (size_t id = 0; id < profile->functions.count; id++)
        filled->lists[id].count = 0;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct id_list list = from->lists[id];
        for (size_t at = list.start; at < list.start + list.count; at++)
            side_add(profile, filled, from->others[at], profile->lists.items[at], id);
    }
}

static void list_arcs(struct profile *profile)
{
    const size_t count = profile->functions.count;
    const struct arc *arcs = profile->arcs.items;
    uint32_t *others = allocate(profile->lists.capacity, sizeof *others);
    const struct side callers = {allocate(count, sizeof(struct id_list)), others};
    const struct side callees = {allocate(count, sizeof(struct id_list)), others};
    for (size_t id = 0; id < profile->arcs.count; id++) {
        callers.lists[arcs[id].callee].count++;
        if (arcs[id].caller != NO_ID)
            callees.lists[arcs[id].caller].count++;
    }
    for (size_t id = 0; id < count; id++) {
        place_list(profile, &callers.lists[id]);
        place_list(profile, &callees.lists[id]);
    }
    for (uint32_t id = 0; id < profile->arcs.count; id++)
        if (arcs[id].caller != NO_ID)
            side_add(profile, &callers, arcs[id].callee, id, arcs[id].caller);
    refill(profile, &callees, &callers);
    refill(profile, &callers, &callees);
    for (uint32_t id = 0; id < profile->arcs.count; id++)
        if (arcs[id].caller == NO_ID)
            list_add(profile, &callers.lists[arcs[id].callee], id);
    for (size_t id = 0; id < count; id++) {
        profile->functions.items[id].callers = callers.lists[id];
        profile->functions.items[id].callees = callees.lists[id];
    }
    free(callers.lists);
    free(callees.lists);
    free(others);
}

void list_sites_and_arcs(struct profile *profile)
{
    array_reserve(&profile->lists,
                  profile->lists.count + profile->sites.count + 2 * profile->arcs.count);
    list_sites(profile);
    list_arcs(profile);
}
