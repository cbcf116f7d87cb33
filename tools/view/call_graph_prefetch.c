#include "view/call_graph_prefetch.h"

#include "base/prefetch.h"

/* Each step reads what the one before asked for, an entry earlier. */
enum step { FUNCTION, ARC_LISTS, ARCS, STEPS };

static void prefetch_arcs(const struct profile *profile, struct id_list arcs, enum step step)
{
    if (step == ARC_LISTS && arcs.count)
        prefetch(&profile->lists.items[arcs.start]);
    for (size_t i = 0; step == ARCS && i < arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[profile_list(profile, arcs, i)];
        prefetch(&arc->caller);
        prefetch(&arc->total_known);
    }
}

void prefetch_entries(const struct request *request, size_t at)
{
    const struct profile *profile = request->profile;
    const struct selection *selection = request->selection;
    for (enum step step = FUNCTION; step < STEPS; step++) {
        const size_t ahead = at + STEPS - step;
        if (ahead >= selection->functions.count)
            continue;
        const struct function *function =
            &profile->functions.items[selection->functions.items[ahead]];
        if (step == FUNCTION) {
            prefetch(&function->calls_known);
            prefetch(&function->callees);
        } else {
            prefetch_arcs(profile, function->callers, step);
            prefetch_arcs(profile, function->callees, step);
        }
    }
}
