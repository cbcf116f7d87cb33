/* gprof.c: gprof's text layout, column for column, for the scripts that parse it. */
#include "base/escape.h"
#include "export/formats.h"
#include "export/gprof_graph.h"
#include "export/stacks.h"
#include <inttypes.h>

static const char flat_legend[] =
    "\nSelf seconds are samples in the function's own code; % time is their share of all\n"
    "samples outside cprof. Calls are exact, leave out direct recursion, and are blank for\n"
    "code without hooks. Total time per call includes callees.\n";

struct time_unit {
    const char *heading;
    double per_second;
};

/* The largest in which the longest call takes at least 1. */
static struct time_unit unit_per_call(const struct gprof *gprof, const struct selection *rows)
{
    static const struct time_unit units[] = {
        {"s/call", 1}, {"ms/call", 1e3}, {"us/call", 1e6}, {"ns/call", 1e9}};
    double longest = 0;
    for (size_t i = 0; i < rows->functions.count; i++) {
        uint32_t id = rows->functions.items[i];
        double total = gprof_total(gprof, &gprof->profile->functions.items[id]);
        uint64_t calls = gprof_calls(gprof, id);
        if (calls && total / (double)calls > longest)
            longest = total / (double)calls;
    }
    size_t unit = 0;
    while (longest > 0 && unit + 1 < COUNT_OF(units) && longest * units[unit].per_second < 1)
        unit++;
    return units[unit];
}

static void put_flat(const struct gprof *gprof, const struct selection *rows)
{
    struct output *out = gprof->out;
    struct time_unit unit = unit_per_call(gprof, rows);
    put_format(out, "Flat profile:\n\nEach sample counts as %g seconds.\n", gprof->period);
    if (gprof->whole <= 0)
        put_string(out, " no time accumulated\n\n");
    put_string(out, "  %   cumulative   self              self     total           \n");
    put_format(out, " time   seconds   seconds    calls %8s %8s  name    \n", unit.heading,
               unit.heading);
    double cumulative = 0;
    for (size_t i = 0; i < rows->functions.count; i++) {
        uint32_t id = rows->functions.items[i];
        const struct function *function = &gprof->profile->functions.items[id];
        double self = gprof_seconds(gprof, function->self), calls = (double)gprof_calls(gprof, id);
        cumulative += self;
        put_format(out, "%6.2f %9.2f %8.2f", gprof_percent(gprof, self), cumulative, self);
        if (calls > 0) {
            put_format(out, " %8" PRIu64 " %8.2f", gprof_calls(gprof, id),
                       unit.per_second * self / calls);
            put_format(out, " %8.2f", unit.per_second * gprof_total(gprof, function) / calls);
        } else {
            put_format(out, " %8s %8s %8s", "", "", "");
        }
        put_string(out, "  ");
        put_escaped(out, gprof->request->labels[id]);
        put_char(out, '\n');
    }
    if (!gprof->request->style.brief)
        put_string(out, flat_legend);
}

/* Both parts, unless views were named. NULL for a part that is not wanted. */
static const struct selection *rows_for(const struct request *request, const char *view)
{
    const struct chosen_view *chosen = request_view(request, view);
    if (request->views_are_default)
        return request->selection;
    return chosen ? chosen->selection : NULL;
}

bool write_gprof(struct output *out, const struct request *request, struct error *error)
{
    const struct profile *profile = request->profile;
    const struct selection *flat = rows_for(request, "flat");
    const struct selection *graph = rows_for(request, "call-graph");
    if (!flat && !graph)
        return fail(error, "gprof's layout has only --flat and --call-graph; use --format text");
    struct gprof gprof = {out, request, profile, .event = first_time_event(profile)};
    if (gprof.event != NO_ID) {
        const struct event *event = &profile->events.items[gprof.event];
        gprof.period = event_value(event, event->period);
        gprof.whole = event_value(event, event->total.value - event->overhead.value);
    }
    if (!profile->summary.totals_known) {
        gprof.estimate = gprof_estimate(profile, gprof.event);
        if (gprof.whole > 0 && profile->summary.calls_known)
            request->warn("This profile has no stacks, so as in gprof, children and totals are "
                          "estimates, shared out by call counts.");
    }
    if (flat)
        put_flat(&gprof, flat);
    if (flat && graph)
        put_string(out, "\f\n");
    if (graph)
        gprof_put_graph(&gprof, graph);
    gprof_estimate_free(&gprof.estimate);
    return true;
}
