/* call_graph.c: each function between its callers and its callees, as in gprof. CSV has a row for
 * each arc instead. */
#include "base/path.h"
#include "profile/analysis/diff.h"
#include "view/call_lines.h"
#include "view/change_cells.h"
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

enum { ARC_INDENT = 4, LINE_INDENT = 6 };

struct ranked_arc {
    int64_t total;
    uint64_t call_seqs, calls;
    uint32_t arc;
};

struct graph {
    struct table table;
    const struct request *request;
    const struct profile *profile;
    uint32_t *indexes;    /* By function: its entry's number, or 0 if it has none. */
    struct output names;  /* Each function's label and [index], packed to stay in the cache. */
    size_t *name_starts;  /* By function, in `names`. */
    struct map base_arcs; /* By callee and caller in the base. */
    ARRAY(struct ranked_arc) ranked;
    struct call_lines lines;
    struct output text;
};

static void add_text_columns(struct table *table, const struct profile *profile)
{
    bool roomy = profile->events.count == 1;
    unsigned brief = SHOW_VALUE | SHOW_ERROR;
    table_add_column(table, (struct column){"index", .left = true});
    for (size_t event = 0; event < profile->events.count; event++) {
        add_amount_columns(table, profile, event, "total", roomy ? SHOW_USUAL : brief);
        add_amount_columns(table, profile, event, "self",
                           profile->summary.totals_known ? brief : SHOW_USUAL);
    }
    if (roomy)
        add_measure_columns(table, profile, "children", brief);
}

static bool has_indirect_arcs(const struct profile *profile)
{
    for (size_t id = 0; id < profile->arcs.count; id++)
        if (profile->arcs.items[id].is_indirect)
            return true;
    return false;
}

static void add_columns(struct table *table, const struct request *request)
{
    if (table->style->csv) {
        table_add_column(table, (struct column){.key = "caller"});
        table_add_column(table, (struct column){.key = "callee"});
        table_add_column(table, (struct column){.key = request->call_sites ? "file" : NULL});
        table_add_column(table, (struct column){.key = request->call_sites ? "line" : NULL});
        add_measure_columns(table, request->profile, "total", 0);
    } else {
        add_text_columns(table, request->profile);
    }
    table_add_column(table, (struct column){"calls", .key = "calls"});
    table_add_column(
        table, (struct column){"change", .key = request->profile->base ? "calls_change" : NULL});
    table_add_column(table,
                     (struct column){"call_seqs", .key = "call_seqs", .detail = DETAIL_COUNT});
    table_add_column(table,
                     (struct column){"function",
                                     .key = has_indirect_arcs(request->profile) ? "indirect" : NULL,
                                     .left = true});
}

/* The column of calls, which has three after it. */
static size_t calls_column(const struct table *table)
{
    return table->columns.count - 4;
}

static void put_index(struct output *out, uint32_t index)
{
    put_char(out, '[');
    put_uint(out, index);
    put_char(out, ']');
}

static void pack_names(struct graph *graph)
{
    for (uint32_t id = 0; id < graph->profile->functions.count; id++) {
        graph->name_starts[id] = graph->names.size;
        put_string(&graph->names, graph->request->labels[id]);
        if (graph->indexes[id]) {
            put_char(&graph->names, ' ');
            put_index(&graph->names, graph->indexes[id]);
        }
        put_char(&graph->names, '\0');
    }
}

static const char *name_of(const struct graph *graph, uint32_t function)
{
    return function == NO_ID ? "<spontaneous>" : graph->names.bytes + graph->name_starts[function];
}

static void put_place(struct output *out, const struct call_line *line)
{
    if (line->file)
        put_format(out, " at %s:%u", last_component(line->file), line->line);
    else
        put_string(out, " at an unknown line");
}

static uint64_t base_calls(const struct graph *graph, const struct arc *arc)
{
    const struct function *functions = graph->profile->functions.items;
    uint32_t caller = arc->caller == NO_ID ? NO_ID : functions[arc->caller].base;
    if (caller == NO_ID && arc->caller != NO_ID)
        return 0;
    uint32_t before = map_get(&graph->base_arcs, functions[arc->callee].base, caller);
    return before == NO_ID ? 0 : graph->profile->base->arcs.items[before].calls;
}

static void print_other_end(struct graph *graph, const struct arc *arc, uint32_t other,
                            const struct call_line *line, bool whole)
{
    struct table *table = &graph->table;
    table->indent = whole ? ARC_INDENT : LINE_INDENT;
    graph->text.size = 0;
    if (whole && table_wants_last_cell(table))
        put_string(&graph->text, name_of(graph, other));
    if (whole && arc->is_indirect)
        put_string(&graph->text, " (indirect)");
    if (line && (line->file || !whole))
        put_place(&graph->text, line);
    cell_text(table, table->style->csv ? (arc->is_indirect ? "true" : "false")
                                       : output_text(&graph->text));
}

/* `line` is one of the arc's, or NULL for all of it. */
static void print_arc_row(struct graph *graph, const struct arc *arc, uint32_t other,
                          const struct call_line *line)
{
    struct table *table = &graph->table;
    const struct profile *profile = graph->profile;
    bool whole = !line || graph->lines.count == 1;
    if (table->style->csv) {
        cell_text(table, arc->caller == NO_ID ? NULL : graph->request->labels[arc->caller]);
        cell_text(table, graph->request->labels[arc->callee]);
        cell_text(table, line ? line->file : NULL);
        cell_known_count(table, line ? line->line : 0, line && line->line);
    } else {
        cell_blank(table);
    }
    for (size_t i = 0; i < profile->events.count; i++) {
        struct amount total = line ? line->totals[i] : profile_amount(profile, arc->total, i);
        cells_amount(table, &profile->events.items[i], arc->total_known ? &total : NULL);
        if (!table->style->csv) /* An arc has no self. */
            table_skip_to(table, table->next_column + AMOUNT_COLUMNS);
    }
    table_skip_to(table, calls_column(table));
    cell_known_count(table, line ? line->calls : arc->calls, arc->calls_known);
    if (whole && arc->calls_known && profile->base && profile->base->summary.calls_known)
        cell_count_change(table, base_calls(graph, arc), arc->calls);
    else
        cell_blank(table);
    if (whole)
        cell_known_count(table, arc->call_seqs, arc->seqs_known);
    else
        cell_blank(table);
    print_other_end(graph, arc, other, line, whole);
    table_end_row(table);
}

static void print_arc(struct graph *graph, const struct arc *arc, uint32_t other)
{
    if (graph->request->call_sites)
        call_lines_of(&graph->lines, graph->profile, arc);
    /* Only a whole arc has call_seqs, so text shows it above its lines. CSV rows must add up. */
    if (!graph->lines.count || (graph->lines.count > 1 && !graph->table.style->csv))
        print_arc_row(graph, arc, other, NULL);
    for (size_t i = 0; i < graph->lines.count; i++)
        print_arc_row(graph, arc, other, &graph->lines.items[i]);
}

static int compare_weights(const void *left, const void *right)
{
    const struct ranked_arc *a = left, *b = right;
    if (a->total != b->total)
        return COMPARE(b->total, a->total);
    if (a->call_seqs != b->call_seqs)
        return COMPARE(b->call_seqs, a->call_seqs);
    return a->calls != b->calls ? COMPARE(b->calls, a->calls) : COMPARE(a->arc, b->arc);
}

/* Fills `ranked`, heaviest first. */
static void rank_arcs(struct graph *graph, struct id_list arcs)
{
    const struct profile *profile = graph->profile;
    graph->ranked.count = 0;
    for (size_t i = 0; i < arcs.count; i++) {
        uint32_t id = profile_list(profile, arcs, i);
        const struct arc *arc = &profile->arcs.items[id];
        uint64_t total = profile->events.count ? profile_amount(profile, arc->total, 0).value : 0;
        array_push(&graph->ranked,
                   (struct ranked_arc){(int64_t)total, arc->call_seqs, arc->calls, id});
    }
    if (graph->table.pass == TABLE_PRINTING)
        array_sort(&graph->ranked, compare_weights);
}

static void print_function(struct graph *graph, uint32_t id)
{
    struct table *table = &graph->table;
    const struct profile *profile = graph->profile;
    const struct function *function = &profile->functions.items[id];
    table->row_tone = TONE_STRONG;
    graph->text.size = 0;
    put_index(&graph->text, graph->indexes[id]);
    cell_text(table, output_text(&graph->text));
    cells_measure_pair(table, profile, function->total, function->total_known, function->self,
                       true);
    if (profile->events.count == 1) {
        struct amount total = profile_amount(profile, function->total, 0);
        struct amount self = profile_amount(profile, function->self, 0);
        struct amount children = {total.value - self.value, total.hits - self.hits,
                                  total.variance - self.variance};
        bool known =
            function->total_known && (profile->events.items[0].exact || total.value >= self.value);
        cells_amount(table, &profile->events.items[0], known ? &children : NULL);
    }
    cell_calls(table, function);
    if (profile->base && diff_calls(profile, id).known)
        cell_count_change(
            table,
            function->base == NO_ID ? 0 : profile->base->functions.items[function->base].calls,
            function->calls);
    else
        cell_blank(table);
    cell_known_count(table, function->call_seqs, function->seqs_known);
    table->tone = TONE_NAME;
    cell_text(table, name_of(graph, id));
    table_end_row(table);
}

static void print_entry(struct graph *graph, uint32_t id)
{
    const struct profile *profile = graph->profile;
    const struct function *function = &profile->functions.items[id];
    bool csv = graph->table.style->csv;
    bool each_arc_once = csv || graph->table.pass == TABLE_MEASURING;
    if (!function->callers.count && !function->callees.count && !function->self.row &&
        !function->vanished)
        return; /* It never ran, and is here for -z. */
    table_rule(&graph->table);
    rank_arcs(graph, function->callers);
    for (size_t i = graph->ranked.count; i-- > 0;) {
        const struct arc *arc = &profile->arcs.items[graph->ranked.items[i].arc];
        if (!each_arc_once || arc->caller == NO_ID || !graph->indexes[arc->caller])
            print_arc(graph, arc, arc->caller);
    }
    if (!csv)
        print_function(graph, id);
    rank_arcs(graph, function->callees);
    for (size_t i = 0; i < graph->ranked.count; i++) {
        const struct arc *arc = &profile->arcs.items[graph->ranked.items[i].arc];
        print_arc(graph, arc, arc->callee);
    }
}

static void print_terms(struct output *out, const struct request *request)
{
    print_legend(out, &request->style,
                 "Each entry has one function, on the row with the [index]. Its callers are above "
                 "it and its callees below, the heaviest nearest. Their figures are for those "
                 "calls alone. A thread's first function is <spontaneous>.");
    print_common_terms(out, request);
    if (request->profile->summary.totals_known && request->profile->events.count == 1 &&
        event_was_seen(&request->profile->events.items[0]))
        print_term(out, &request->style, "children",
                   "Total less self. Totals are measured, never shared out by call counts.");
    if (has_indirect_arcs(request->profile))
        print_term(out, &request->style, "indirect",
                   "Counted through code without hooks, whose own arcs have the same time again.");
}

bool print_call_graph(struct output *out, const struct request *request, const char *name,
                      struct error *error)
{
    (void)name, (void)error;
    const struct profile *profile = request->profile;
    const struct selection *selection = request->selection;
    struct graph graph = {table_start(out, &request->style), request, profile,
                          .indexes = allocate(profile->functions.count, sizeof(uint32_t)),
                          .name_starts = allocate(profile->functions.count, sizeof(size_t))};
    for (uint32_t i = 0; i < selection->functions.count; i++)
        graph.indexes[selection->functions.items[i]] = i + 1;
    for (uint32_t id = 0; profile->base && id < profile->base->arcs.count; id++)
        map_intern(&graph.base_arcs, profile->base->arcs.items[id].callee,
                   profile->base->arcs.items[id].caller, id);
    pack_names(&graph);

    print_heading(out, &request->style, "Call graph");
    add_columns(&graph.table, request);
    while (table_next_pass(&graph.table))
        for (size_t i = 0; i < selection->functions.count; i++)
            print_entry(&graph, selection->functions.items[i]);
    print_rows_left_out(out, request);
    if (selection->functions.count)
        print_terms(out, request);

    free(graph.indexes);
    free(graph.name_starts);
    output_free(&graph.names);
    map_free(&graph.base_arcs);
    array_free(&graph.ranked);
    array_free(&graph.lines);
    output_free(&graph.text);
    return true;
}
