#include "view/tree_rows.h"

#include "view/legend.h"
#include "view/measures.h"

enum { ROWS_BY_DEFAULT = 200, DEEP = 20 };

/* Far too small for the default rows, so an inverted tree need not be followed further. */
static const double negligible_share = 1e-5;

struct weighed_node {
    double weight;
    uint32_t node;
};

/* A parent comes before its children, having no less weight and a lower id. */
static int compare_weights(const void *left, const void *right)
{
    const struct weighed_node *a = left, *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->node, b->node);
}

static void choose_nodes(struct tree_rows *rows, node_weight *weight_of, size_t most_rows)
{
    const struct call_tree *tree = &rows->tree;
    struct weighed_node *weighed = allocate(tree->nodes.count, sizeof *weighed);
    for (uint32_t id = 0; id < tree->nodes.count; id++)
        weighed[id] = (struct weighed_node){weight_of(tree, id), id};
    /* Every stack leads to main, and one function's long way there must not take all the rows. */
    for (size_t id = 0; rows->request->inverted && id < tree->nodes.count; id++)
        weighed[id].weight /=
            1.0 + (double)tree->nodes.items[id].depth * tree->nodes.items[id].depth / 4;
    for (size_t id = tree->nodes.count; id-- > 0;) {
        const uint32_t parent = tree->nodes.items[id].parent;
        if (parent != NO_ID && weighed[id].weight > weighed[parent].weight)
            weighed[parent].weight = weighed[id].weight;
    }
    qsort(weighed, tree->nodes.count, sizeof *weighed, compare_weights);
    for (size_t i = 0; i < tree->nodes.count && weighed[i].weight >= 0; i++) {
        rows->shown[weighed[i].node] = i < most_rows;
        rows->hidden += i >= most_rows;
    }
    free(weighed);
}

static bool has_later_sibling(const struct tree_rows *rows, uint32_t id)
{
    const struct tree_node *nodes = rows->tree.nodes.items;
    for (uint32_t next = nodes[id].end;
         next < rows->tree.nodes.count && nodes[next].parent == nodes[id].parent;
         next = nodes[next].end)
        if (rows->shown[next])
            return true;
    return false;
}

static void indent(struct tree_rows *rows)
{
    const struct tree_node *nodes = rows->tree.nodes.items;
    uint32_t *children = allocate(rows->tree.nodes.count, sizeof *children);
    for (size_t id = 0; id < rows->tree.nodes.count; id++) {
        rows->is_deep |= rows->shown[id] && nodes[id].depth > DEEP && !rows->request->style.csv;
        if (rows->shown[id] && nodes[id].parent != NO_ID)
            children[nodes[id].parent]++;
    }
    rows->levels = allocate(rows->tree.nodes.count, sizeof *rows->levels);
    for (size_t id = 0; id < rows->tree.nodes.count; id++) {
        const uint32_t parent = nodes[id].parent;
        if (parent != NO_ID)
            rows->levels[id] = rows->levels[parent] +
                               (!rows->is_deep || children[parent] > 1 || !rows->levels[parent]);
    }
    free(children);
}

struct tree_rows tree_rows_choose(const struct request *request, node_weight *weight_of)
{
    const bool is_default = !request->filter->top && !request->style.csv;
    const struct tree_options options = {
        .wanted = request->selection->function_matches,
        .labels = request->labels,
        .whole_totals = true,
        .with_base = true,
        .inverted = request->inverted,
        .least_share = is_default && !request->profile->base ? negligible_share : 0};
    struct tree_rows rows = {call_tree_make(request->profile, &options), .request = request};
    rows.shown = allocate(rows.tree.nodes.count, sizeof *rows.shown);
    choose_nodes(&rows, weight_of,
                 is_default             ? ROWS_BY_DEFAULT
                 : request->filter->top ? request->filter->top
                                        : SIZE_MAX);
    indent(&rows);
    return rows;
}

void tree_rows_free(struct tree_rows *rows)
{
    call_tree_free(&rows->tree);
    free(rows->shown);
    free(rows->levels);
    output_free(&rows->text);
}

void add_place_columns(struct table *table)
{
    table_add_column(table, (struct column){.key = "id"});
    table_add_column(table, (struct column){.key = "parent"});
    table_add_column(table, (struct column){.key = "depth"});
}

void cells_place(struct table *table, const struct tree_rows *rows, uint32_t node)
{
    const struct tree_node *shown = &rows->tree.nodes.items[node];
    cell_count(table, node);
    cell_known_count(table, shown->parent, shown->parent != NO_ID);
    cell_count(table, shown->depth);
}

void cell_tree_name(struct table *table, struct tree_rows *rows, uint32_t node)
{
    const struct tree_node *shown = &rows->tree.nodes.items[node];
    const size_t levels = table->style->csv ? 0 : rows->levels[node];
    const bool branches = levels && levels > rows->levels[shown->parent];
    if (branches && levels < LEVELS_DRAWN)
        rows->guides[levels] = has_later_sibling(rows, node);
    rows->text.size = 0;
    for (size_t level = 1; level <= levels && level < LEVELS_DRAWN; level++)
        put_string(&rows->text, level < levels || !branches ? (rows->guides[level] ? "│ " : "  ")
                                : rows->guides[level]       ? "├ "
                                                            : "└ ");
    if (levels >= LEVELS_DRAWN)
        put_format(&rows->text, "(depth %u) ", shown->depth);
    put_string(&rows->text, rows->request->labels[rows->tree.nodes.items[node].function]);
    cell_text(table, output_text(&rows->text));
}

bool print_tree_rest(struct output *out, const struct tree_rows *rows)
{
    if (rows->tree.was_cut)
        put_string(out, "(More not shown; --top 0 shows all)\n");
    else
        print_more_not_shown(out, &rows->request->style, rows->hidden);
    if (rows->is_deep)
        put_string(out, "(To save width, an only child is straight beneath its parent)\n");
    for (size_t id = 0; id < rows->tree.nodes.count; id++)
        if (rows->shown[id])
            return true;
    return false;
}
