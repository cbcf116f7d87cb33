/* tree.c: sampled stacks from the top down. */
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

enum { ROWS_BY_DEFAULT = 200, LEVELS_DRAWN = 40 };

struct weighed_node {
    double percent; /* Its largest total, of any event. */
    uint32_t node;
};

struct tree {
    struct table table;
    const struct request *request;
    const struct node *nodes;
    bool *shown;
    size_t hidden;
    struct output text;
};

/* A parent comes before its children, having no less weight and a lower id. */
static int compare_weights(const void *left, const void *right)
{
    const struct weighed_node *a = left, *b = right;
    return a->percent != b->percent ? COMPARE(b->percent, a->percent) : COMPARE(a->node, b->node);
}

static void choose_nodes(struct tree *tree)
{
    const struct request *request = tree->request;
    const struct profile *profile = request->profile;
    ARRAY(struct weighed_node) weighed = {0};
    for (uint32_t id = 0; id < profile->nodes.count; id++) {
        double most = 0;
        for (size_t i = 0; i < profile->events.count; i++) {
            double percent = event_percent(&profile->events.items[i],
                                           profile_amount(profile, tree->nodes[id].total, i).value);
            most = percent > most ? percent : most;
        }
        if (request->selection->node_matches[id])
            array_push(&weighed, (struct weighed_node){most, id});
    }
    array_sort(&weighed, compare_weights);
    size_t most_rows = request->filter->top;
    if (!most_rows)
        most_rows = request->style.csv ? SIZE_MAX : ROWS_BY_DEFAULT;
    for (size_t i = 0; i < weighed.count && i < most_rows; i++)
        tree->shown[weighed.items[i].node] = true;
    tree->hidden = weighed.count > most_rows ? weighed.count - most_rows : 0;
    array_free(&weighed);
}

/* The first that is shown of this node and its later siblings. */
static uint32_t first_shown(const struct tree *tree, uint32_t id)
{
    while (id != NO_ID && !tree->shown[id])
        id = tree->nodes[id].next_sibling;
    return id;
}

/* `guides` says for each level whether a later sibling is to come there. */
static void print_node(struct tree *tree, uint32_t id, const bool *guides, size_t depth)
{
    struct table *table = &tree->table;
    const struct profile *profile = tree->request->profile;
    const struct node *node = &tree->nodes[id];
    cell_count(table, id);
    cell_known_count(table, node->parent, node->parent != NO_ID);
    cell_count(table, depth);
    cells_measure_pair(table, profile, node->total, profile->summary.totals_known, node->self,
                       true);
    tree->text.size = 0;
    for (size_t level = 1; !table->style->csv && level <= depth && level < LEVELS_DRAWN; level++)
        put_string(&tree->text, level < depth   ? (guides[level] ? "│ " : "  ")
                                : guides[level] ? "├ "
                                                : "└ ");
    if (!table->style->csv && depth >= LEVELS_DRAWN)
        put_format(&tree->text, "(depth %zu) ", depth);
    put_string(&tree->text, tree->request->labels[node->function]);
    cell_text(table, output_text(&tree->text));
    table_end_row(table);
}

static void print_nodes(struct tree *tree)
{
    const struct node *nodes = tree->nodes;
    bool guides[LEVELS_DRAWN] = {0};
    size_t depth = 0;
    for (uint32_t id = first_shown(tree, tree->request->profile->first_root); id != NO_ID;) {
        if (depth < LEVELS_DRAWN)
            guides[depth] = first_shown(tree, nodes[id].next_sibling) != NO_ID;
        print_node(tree, id, guides, depth);
        uint32_t next = first_shown(tree, nodes[id].first_child);
        for (depth++; next == NO_ID && id != NO_ID; id = nodes[id].parent, depth--)
            next = first_shown(tree, nodes[id].next_sibling);
        id = next;
    }
}

bool print_tree(struct output *out, const struct request *request, const char *name,
                struct error *error)
{
    (void)name, (void)error;
    const struct profile *profile = request->profile;
    const struct style *style = &request->style;
    struct tree tree = {table_start(out, style), request, profile->nodes.items,
                        .shown = allocate(profile->nodes.count, sizeof(bool))};
    choose_nodes(&tree);
    print_heading(out, style, "Call tree");
    table_add_column(&tree.table, (struct column){.key = "id"});
    table_add_column(&tree.table, (struct column){.key = "parent"});
    table_add_column(&tree.table, (struct column){.key = "depth"});
    for (size_t event = 0; event < profile->events.count; event++) {
        add_amount_columns(&tree.table, profile, event, "total", SHOW_USUAL);
        add_amount_columns(&tree.table, profile, event, "self",
                           profile->summary.totals_known ? SHOW_VALUE | SHOW_ERROR : SHOW_USUAL);
    }
    table_add_column(&tree.table, (struct column){"function", .key = "name", .left = true});
    while (table_next_pass(&tree.table))
        print_nodes(&tree);

    print_more_not_shown(out, style, tree.hidden);
    if (first_shown(&tree, profile->first_root) == NO_ID)
        print_paragraph(out, style,
                        profile->nodes.count ? "No sampled stack holds a matching function."
                                             : "No stack was sampled.");
    else
        print_legend(out, style,
                     "Each function is beneath its caller, with the samples taken on that path "
                     "alone. A recursion is followed only until a call repeats. Calls that no "
                     "sample saw are "
                     "in --call-graph.");
    free(tree.shown);
    output_free(&tree.text);
    return true;
}
