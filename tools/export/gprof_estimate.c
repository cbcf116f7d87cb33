#include "export/gprof_estimate.h"

struct ids {
    uint32_t *items;
    size_t count, capacity;
};

struct visit {
    uint32_t function, next_arc;
};

/* Appends what can be reached from `start` and is not yet `seen`, each after what it leads to. */
static void search(const struct profile *profile, uint32_t start, bool upwards, bool *seen,
                   struct ids *order)
{
    if (seen[start])
        return;
    ARRAY(struct visit) path = {0};
    seen[start] = true;
    array_push(&path, (struct visit){start, 0});
    while (path.count) {
        struct visit *top = &path.items[path.count - 1];
        const struct function *function = &profile->functions.items[top->function];
        const struct id_list arcs = upwards ? function->callers : function->callees;
        if (top->next_arc == arcs.count) {
            array_push(order, top->function);
            path.count--;
            continue;
        }
        const struct arc *arc = &profile->arcs.items[profile_list(profile, arcs, top->next_arc++)];
        const uint32_t other = upwards ? arc->caller : arc->callee;
        if (other != NO_ID && !seen[other]) {
            seen[other] = true;
            array_push(&path, (struct visit){other, 0});
        }
    }
    array_free(&path);
}

/* `members` are a cycle or one function. They and all they call, but none of their callers, are
 * `done`. */
static void share_out(struct gprof_estimate *estimate, const struct profile *profile,
                      uint32_t event, const struct ids *members, const bool *done)
{
    struct gprof_time whole = {0};
    double calls = 0;
    struct ids entries = {0};
    for (size_t i = 0; i < members->count; i++) {
        const struct function *member = &profile->functions.items[members->items[i]];
        whole.self += event_value(&profile->events.items[event],
                                  profile_amount(profile, member->self, event).value);
        whole.children += estimate->children[members->items[i]];
        for (size_t at = 0; at < member->callers.count; at++) {
            const uint32_t id = profile_list(profile, member->callers, at);
            const struct arc *arc = &profile->arcs.items[id];
            if (!arc->calls || (arc->caller != NO_ID && done[arc->caller]))
                continue;
            calls += (double)arc->calls;
            array_push(&entries, id);
        }
    }
    for (size_t i = 0; i < entries.count; i++) {
        const struct arc *arc = &profile->arcs.items[entries.items[i]];
        const double share = (double)arc->calls / calls;
        estimate->arcs[entries.items[i]] =
            (struct gprof_time){share * whole.self, share * whole.children};
        if (arc->caller != NO_ID)
            estimate->children[arc->caller] += share * (whole.self + whole.children);
    }
    array_free(&entries);
}

/* Kosaraju's algorithm, which finds the cycles with callees before their callers. */
struct gprof_estimate gprof_estimate(const struct profile *profile, uint32_t event)
{
    const size_t count = profile->functions.count;
    struct gprof_estimate estimate = {allocate(count, sizeof(double)),
                                      allocate(profile->arcs.count, sizeof(struct gprof_time))};
    bool *listed = allocate(count, sizeof *listed), *done = allocate(count, sizeof *done);
    struct ids order = {0}, members = {0};
    for (uint32_t id = 0; event != NO_ID && id < count; id++)
        search(profile, id, true, listed, &order);
    for (size_t i = order.count; i-- > 0; members.count = 0) {
        search(profile, order.items[i], false, done, &members);
        share_out(&estimate, profile, event, &members, done);
    }
    array_free(&order);
    array_free(&members);
    free(listed);
    free(done);
    return estimate;
}

void gprof_estimate_free(struct gprof_estimate *estimate)
{
    free(estimate->children);
    free(estimate->arcs);
}
