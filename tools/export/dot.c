/* dot.c: the call graph for Graphviz. Color is total and the size of a name is self. */
#include "base/escape.h"
#include "base/square_root.h"
#include "export/dot_pruning.h"
#include "export/formats.h"
#include "view/header.h"
#include "view/measures.h"

enum { TEXT_BYTES_MAX = 120, UTF8_LEAD_MASK = 0xc0, UTF8_CONTINUATION = 0x80 };

/* For a quoted label, in which Graphviz expands backslashes and entities. Cuts long text. */
static void put_label_text(struct output *out, const char *text)
{
    char *escaped = escaped_copy(text);
    for (const char *at = escaped; *at; at++) {
        if (at - escaped >= TEXT_BYTES_MAX && (*at & UTF8_LEAD_MASK) != UTF8_CONTINUATION) {
            put_string(out, "...");
            break;
        }
        if (*at == '"' || *at == '\\')
            put_char(out, '\\');
        put_char(out, *at);
        if (*at == '&')
            put_string(out, "amp;");
    }
    free(escaped);
}

/* Small shares are the common ones, so they get most of each scale. */
static double emphasis(double share)
{
    return square_root(share < 1 ? share : 1);
}

/* From pale yellow to red, as hue, saturation and value. */
static void put_heat(struct output *out, const char *attribute, double share, bool is_fill)
{
    double heat = emphasis(share);
    put_format(out, ", %s=\"%.3f %.3f %.3f\"", attribute, 0.14 - 0.125 * heat,
               is_fill ? 0.04 + 0.56 * heat : 0.15 + 0.7 * heat, is_fill ? 1 : 0.6 + 0.15 * heat);
}

static void put_measure(struct output *out, const struct profile *profile, const char *title,
                        struct measure measure)
{
    const struct event *event = profile->events.items;
    uint64_t raw = profile_amount(profile, measure, 0).value;
    put_format(out, "\\n%s %s (%s)", title, event_text(event, event_value(event, raw)).text,
               percent_text(event_percent(event, raw) / 100).text);
}

static void put_calls(struct output *out, uint64_t calls)
{
    put_format(out, "%s call%s", count_text(calls).text, calls == 1 ? "" : "s");
}

static void put_node(struct output *out, const struct drawing *drawing, uint32_t id,
                     const char *label)
{
    const struct function *function = &drawing->profile->functions.items[id];
    put_format(out, "  f%u [label=\"", id);
    put_label_text(out, label);
    if (drawing->by_samples)
        put_measure(out, drawing->profile, "self", function->self);
    if (drawing->by_samples && function->total_known)
        put_measure(out, drawing->profile, "total", function->total);
    if (function->calls_known) {
        put_string(out, function->calls_inexact ? "\\n≥" : "\\n");
        put_calls(out, function->calls);
    }
    if (!drawing->by_samples && function->seqs_known)
        put_format(out, "\\n%s call_seqs", count_text(function->call_seqs).text);
    put_format(out, "\", fontsize=%.0f", 10 + 14 * emphasis(drawing_self_share(drawing, id)));
    put_heat(out, "fillcolor", drawing_total_share(drawing, id), true);
    put_heat(out, "color", drawing_total_share(drawing, id), false);
    put_string(out, "];\n");
}

static void put_edge(struct output *out, const struct drawing *drawing,
                     const struct drawn_arc *edge)
{
    put_format(out, "  f%u -> f%u [", edge->caller, edge->callee);
    if (edge->arc == NO_ID) {
        put_string(out, "style=dashed");
    } else {
        const struct arc *arc = &drawing->profile->arcs.items[edge->arc];
        put_string(out, "label=\" ");
        if (drawing->by_samples && drawing->profile->summary.totals_known)
            put_format(out, "%s\\n ", percent_text(edge->share).text);
        if (arc->calls_known)
            put_calls(out, arc->calls);
        put_string(out, arc->is_indirect ? "\", style=dashed" : "\"");
    }
    put_format(out, ", penwidth=%.1f, weight=%.0f", 0.7 + 3 * emphasis(edge->share),
               1 + 9 * emphasis(edge->share));
    put_heat(out, "color", edge->share, false);
    put_string(out, "];\n");
}

static void put_title(struct output *out, const struct drawing *drawing)
{
    const struct profile *profile = drawing->profile;
    struct output command = {0};
    put_command(&command, profile);
    put_string(out, "  label=\"");
    put_label_text(out, output_text(&command));
    output_free(&command);
    put_string(out, "\\l");
    if (drawing->by_samples) {
        const struct event *event = profile->events.items;
        double whole = event_value(event, event_whole(event));
        put_format(out, "%s %s; ", event->name, event_text(event, whole).text);
    }
    if (profile->summary.calls_known) {
        put_calls(out, profile->summary.calls);
        put_string(out, "; ");
    }
    put_format(out, "%zu of %s functions\\lDashed arrows pass through other functions.\\l\";\n",
               drawing->functions.count, count_text(profile->functions.count).text);
}

bool write_dot(struct output *out, const struct request *request, struct error *error)
{
    (void)error;
    struct drawing drawing;
    drawing_choose(&drawing, request);
    char **labels = function_labels(request->profile, false);
    put_string(out, "digraph cprof {\n"
                    "  graph [fontname=Helvetica, labelloc=t, labeljust=l, pad=0.2,"
                    " nodesep=0.25, ranksep=0.25];\n"
                    "  node [fontname=Helvetica, shape=box, style=\"filled,rounded\"];\n"
                    "  edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];\n");
    put_title(out, &drawing);
    for (size_t i = 0; i < drawing.functions.count; i++)
        put_node(out, &drawing, drawing.functions.items[i], labels[drawing.functions.items[i]]);
    for (size_t i = 0; i < drawing.arcs.count; i++)
        put_edge(out, &drawing, &drawing.arcs.items[i]);
    put_string(out, "}\n");
    for (size_t id = 0; id < request->profile->functions.count; id++)
        free(labels[id]);
    free(labels);
    drawing_free(&drawing);
    return true;
}
