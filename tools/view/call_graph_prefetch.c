#include "view/call_graph_prefetch.h"

#include "base/prefetch.h"

/* Each step reads what the one before asked for, an entry earlier. */
enum step { FUNCTION, ARC_LISTS, ARCS, LABEL_POINTERS, LABELS, STEPS };

static void prefetch_arcs(const struct request *request, const uint32_t *indexes, uint32_t entry,
                          struct id_list arcs, enum step step)
{
    const struct profile *profile = request->profile;
    if (step == ARC_LISTS) {
        if (arcs.count)
            prefetch(&profile->lists.items[arcs.start]);
        return;
    }
    for (size_t i = 0; i < arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[profile_list(profile, arcs, i)];
        if (step == ARCS) {
            prefetch(&arc->caller);
            prefetch(&arc->total_known);
            continue;
        }
        const uint32_t other =
            arc->callee == entry && arc->caller != NO_ID ? arc->caller : arc->callee;
        if (step == LABEL_POINTERS) {
            prefetch((const void *)&request->labels[other]);
            prefetch(&indexes[other]);
        } else {
            prefetch(request->labels[other]);
        }
    }
}

void prefetch_entries(const struct request *request, const uint32_t *indexes, size_t at)
{
    const struct selection *selection = request->selection;
    for (enum step step = FUNCTION; step < STEPS; step++) {
        const size_t ahead = at + STEPS - step;
        if (ahead >= selection->functions.count)
            continue;
        const uint32_t id = selection->functions.items[ahead];
        const struct function *function = &request->profile->functions.items[id];
        if (step == FUNCTION) {
            prefetch(&function->calls_known);
            prefetch(&function->callees);
        } else {
            prefetch_arcs(request, indexes, id, function->callers, step);
            prefetch_arcs(request, indexes, id, function->callees, step);
        }
    }
}
