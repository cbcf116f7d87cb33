/* tree_rows.h: which nodes of a tree a table shows, and the lines drawn between them. */
#pragma once
#include "profile/analysis/call_tree.h"
#include "view/request.h"

enum { LEVELS_DRAWN = 40 };

struct tree_rows {
    struct call_tree tree;
    const struct request *request;
    bool *shown;               /* By node. */
    size_t hidden;             /* By --top. */
    uint32_t *levels;          /* By node: how far it is indented. */
    bool is_deep;              /* So deep that an only child is not indented. */
    bool guides[LEVELS_DRAWN]; /* By level: a later sibling is to come there. */
    struct output text;
};

/* How much a node deserves a row; below 0, not at all. Its ancestors get as much. */
typedef double node_weight(const struct call_tree *tree, uint32_t node);

struct tree_rows tree_rows_choose(const struct request *request, node_weight *weight_of);
void tree_rows_free(struct tree_rows *rows);

/* The first columns, which only CSV has, and their cells. */
void add_place_columns(struct table *table);
void cells_place(struct table *table, const struct tree_rows *rows, uint32_t node);

/* The node's name, beneath its parent's. Call it for each shown node in turn. */
void cell_tree_name(struct table *table, struct tree_rows *rows, uint32_t node);

/* Says what was left out. Returns whether there were rows at all. */
bool print_tree_rest(struct output *out, const struct tree_rows *rows);
