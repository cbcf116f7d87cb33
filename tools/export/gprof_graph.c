#include "export/gprof_graph.h"

#include "base/escape.h"
#include "export/stacks.h"
#include <inttypes.h>

enum { INDEX_COLUMNS = 3, INDEX_NAME_WIDTH = 19 };

static const char graph_legend[] =
    "\nEach entry has a function's callers above it and its callees below. Called is this\n"
    "arc's calls over all the callee's; n+r means r more by direct recursion, and 0/0 is a\n"
    "call that was not counted. Self and children are the callee's time during those calls,\n";
static const char measured_legend[] =
    "measured on stacks, so members of a cycle need no entry as a whole.\n";
static const char estimated_legend[] =
    "estimated from call counts, with the members of a cycle taken as one function.\n";

struct graph {
    const struct gprof *gprof;
    const bool *shown;
    uint32_t *indexes;   /* By function. */
    uint64_t *calls;     /* By function: gprof_calls. */
    double *arc_self;    /* By arc: the part of its total that the callee spent itself. */
    double *arc_through; /* By arc: the part that the arcs through code without hooks have too. */
};

/* A function or an arc. */
struct ranked {
    uint32_t id;
    double seconds;
    uint64_t calls;
};

static int compare_largest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->seconds != b->seconds)
        return COMPARE(b->seconds, a->seconds);
    return a->calls != b->calls ? COMPARE(b->calls, a->calls) : COMPARE(a->id, b->id);
}

static void sum_arc_self(struct graph *graph)
{
    const struct profile *profile = graph->gprof->profile;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        uint32_t arc = frame_arc(profile, &profile->frames.items[sample->frame]);
        if (sample->event == graph->gprof->event && arc != NO_ID)
            graph->arc_self[arc] +=
                event_value(&profile->events.items[sample->event], sample->amount.value);
    }
}

/* Scripts add up a function's callers, so the time of an indirect arc must be there only once. */
static void sum_arc_through(struct graph *graph)
{
    const struct profile *profile = graph->gprof->profile;
    double *totals = allocate(profile->frames.count, sizeof *totals);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (sample->event == graph->gprof->event)
            totals[sample->frame] +=
                event_value(&profile->events.items[sample->event], sample->amount.value);
    }
    for (size_t id = profile->frames.count; id-- > 0;) {
        const struct frame *frame = &profile->frames.items[id];
        if (frame->parent != NO_ID)
            totals[frame->parent] += totals[id];
        if (frame->counted_site != NO_ID)
            graph->arc_through[profile->sites.items[frame->counted_site].arc] += totals[id];
    }
    free(totals);
}

/* Parentheses mark a function that has no entry. */
static void put_index(const struct graph *graph, uint32_t function)
{
    put_char(graph->gprof->out, graph->shown[function] ? '[' : '(');
    put_uint(graph->gprof->out, graph->indexes[function]);
    put_char(graph->gprof->out, graph->shown[function] ? ']' : ')');
}

static void end_with_name(const struct graph *graph, uint32_t function)
{
    put_escaped(graph->gprof->out, graph->gprof->request->labels[function]);
    put_char(graph->gprof->out, ' ');
    put_index(graph, function);
    put_char(graph->gprof->out, '\n');
}

static double excess(double total, double self)
{
    return total > self ? total - self : 0;
}

static struct gprof_time time_of(const struct graph *graph, uint32_t arc)
{
    const struct gprof *gprof = graph->gprof;
    if (gprof->estimate.arcs)
        return gprof->estimate.arcs[arc];
    const double total = gprof_seconds(gprof, gprof->profile->arcs.items[arc].total);
    return (struct gprof_time){graph->arc_self[arc],
                               excess(total, graph->arc_self[arc] + graph->arc_through[arc])};
}

static void put_arc(const struct graph *graph, uint32_t id, bool as_caller)
{
    const struct gprof *gprof = graph->gprof;
    const struct arc *arc = &gprof->profile->arcs.items[id];
    if (arc->caller == NO_ID) {
        put_format(gprof->out, "%49s<spontaneous>\n", "");
        return;
    }
    if (arc->caller == arc->callee) {
        put_format(gprof->out, "%28s %7" PRIu64 "%13s", "", arc->calls, "");
    } else {
        const struct gprof_time time = time_of(graph, id);
        put_format(gprof->out, "%12s %7.2f %7.2f", "", time.self, time.children);
        put_format(gprof->out, " %7" PRIu64 "/%-7" PRIu64 "     ", arc->calls,
                   graph->calls[arc->callee]);
    }
    end_with_name(graph, as_caller ? arc->caller : arc->callee);
}

/* The largest stand nearest the function's own line, and recursion farthest. */
static void put_arcs(const struct graph *graph, struct id_list list, bool as_callers)
{
    const struct profile *profile = graph->gprof->profile;
    struct ranked *arcs = allocate(list.count, sizeof *arcs);
    for (size_t i = 0; i < list.count; i++) {
        uint32_t id = profile_list(profile, list, i);
        const struct arc *arc = &profile->arcs.items[id];
        const struct gprof_time time = time_of(graph, id);
        double seconds = arc->caller == arc->callee ? -1 : time.self + time.children;
        arcs[i] = (struct ranked){id, seconds, arc->calls};
    }
    qsort(arcs, list.count, sizeof *arcs, compare_largest_first);
    for (size_t i = 0; i < list.count; i++)
        put_arc(graph, arcs[as_callers ? list.count - 1 - i : i].id, as_callers);
    free(arcs);
}

static void put_entry(const struct graph *graph, uint32_t id)
{
    const struct gprof *gprof = graph->gprof;
    const struct function *function = &gprof->profile->functions.items[id];
    double self = gprof_seconds(gprof, function->self), total = gprof_total(gprof, function);
    uint64_t recursive = function->calls - graph->calls[id];
    if (!function->callers.count)
        put_format(gprof->out, "%49s<spontaneous>\n", "");
    put_arcs(graph, function->callers, true);
    char *index = format_string("[%u]", graph->indexes[id]);
    put_format(gprof->out, "%-6s %5.1f %7.2f", index, gprof_percent(gprof, total), self);
    free(index);
    put_format(gprof->out, " %7.2f", excess(total, self));
    if (recursive)
        put_format(gprof->out, " %7" PRIu64 "+%-7" PRIu64 " ", graph->calls[id], recursive);
    else if (function->calls)
        put_format(gprof->out, " %7" PRIu64 " %7s ", function->calls, "");
    else
        put_format(gprof->out, " %7s %7s ", "", "");
    end_with_name(graph, id);
    put_arcs(graph, function->callees, false);
    put_string(gprof->out, "-----------------------------------------------\n");
}

struct index_entry {
    const char *label;
    uint32_t index;
};

static int compare_entries(const void *left, const void *right)
{
    const struct index_entry *a = left, *b = right;
    return strcmp(a->label, b->label);
}

static void put_name_index(const struct graph *graph, const struct selection *rows)
{
    struct output *out = graph->gprof->out;
    size_t count = rows->functions.count, lines = (count + INDEX_COLUMNS - 1) / INDEX_COLUMNS;
    struct index_entry *entries = allocate(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        uint32_t id = rows->functions.items[i];
        entries[i] = (struct index_entry){graph->gprof->request->labels[id], graph->indexes[id]};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    put_string(out, "\f\nIndex by function name\n\n");
    for (size_t line = 0; line < lines; line++) {
        for (size_t i = line; i < count; i += lines) {
            char *index = format_string("[%u]", entries[i].index);
            put_format(out, "%6s ", index);
            free(index);
            put_escaped(out, entries[i].label);
            size_t width = escaped_width(entries[i].label);
            if (i + lines < count)
                put_repeated(out, ' ', width < INDEX_NAME_WIDTH ? INDEX_NAME_WIDTH + 2 - width : 2);
        }
        put_char(out, '\n');
    }
    free(entries);
}

static void put_heading(const struct gprof *gprof)
{
    put_string(gprof->out, gprof->request->style.brief
                               ? "\t\t\tCall graph\n\n"
                               : "\t\t     Call graph (explanation follows)\n\n");
    put_string(gprof->out, "\ngranularity: each sample hit covers 1 byte(s)");
    if (gprof->whole > 0)
        put_format(gprof->out, " for %.2f%% of %.2f seconds\n\n",
                   gprof_percent(gprof, gprof->period), gprof->whole);
    else
        put_string(gprof->out, " no time propagated\n\n");
    put_string(gprof->out, "index % time    self  children    called     name\n");
}

void gprof_put_graph(const struct gprof *gprof, const struct selection *rows)
{
    const struct profile *profile = gprof->profile;
    size_t count = profile->functions.count;
    struct graph graph = {gprof,
                          rows->function_shown,
                          allocate(count, sizeof(uint32_t)),
                          allocate(count, sizeof(uint64_t)),
                          allocate(profile->arcs.count, sizeof(double)),
                          allocate(profile->arcs.count, sizeof(double))};
    struct ranked *order = allocate(count, sizeof *order);
    for (uint32_t id = 0; id < count; id++) {
        const struct function *function = &profile->functions.items[id];
        graph.calls[id] = gprof_calls(gprof, id);
        order[id] = (struct ranked){id, gprof_total(gprof, function),
                                    function->seqs_known ? function->call_seqs : function->calls};
    }
    qsort(order, count, sizeof *order, compare_largest_first);
    for (uint32_t i = 0; i < count; i++)
        graph.indexes[order[i].id] = i + 1;
    sum_arc_self(&graph);
    sum_arc_through(&graph);

    put_heading(gprof);
    for (size_t i = 0; i < count; i++)
        if (graph.shown[order[i].id])
            put_entry(&graph, order[i].id);
    if (!gprof->request->style.brief)
        put_format(gprof->out, "%s%s", graph_legend,
                   gprof->estimate.arcs ? estimated_legend : measured_legend);
    put_name_index(&graph, rows);
    free(order);
    free(graph.indexes);
    free(graph.calls);
    free(graph.arc_self);
    free(graph.arc_through);
}
