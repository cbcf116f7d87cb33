#include "export/gprof_figures.h"

double gprof_seconds(const struct gprof *gprof, struct measure measure)
{
    if (gprof->event == NO_ID)
        return 0;
    return event_value(&gprof->profile->events.items[gprof->event],
                       profile_amount(gprof->profile, measure, gprof->event).value);
}

double gprof_percent(const struct gprof *gprof, double seconds)
{
    return gprof->whole > 0 ? 100 * seconds / gprof->whole : 0;
}

double gprof_total(const struct gprof *gprof, const struct function *function)
{
    if (gprof->estimate.children)
        return gprof_seconds(gprof, function->self) +
               gprof->estimate.children[function - gprof->profile->functions.items];
    return gprof_seconds(gprof, function->total_known ? function->total : function->self);
}

uint64_t gprof_calls(const struct gprof *gprof, uint32_t function)
{
    const struct profile *profile = gprof->profile;
    const struct function *row = &profile->functions.items[function];
    for (size_t i = 0; i < row->callees.count; i++) {
        const struct arc *arc = &profile->arcs.items[profile_list(profile, row->callees, i)];
        if (arc->callee == function)
            return row->calls - arc->calls;
    }
    return row->calls;
}
