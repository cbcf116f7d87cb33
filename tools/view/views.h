/* views.h: the text views. A new one is a file, a line here and a row in views.c. */
#pragma once
#include "view/request.h"

/* Prints through table.h, so that the view is CSV as well. `name` is its option's argument. */
typedef bool view_printer(struct output *out, const struct request *request, const char *name,
                          struct error *error);

struct view {
    const char *option;   /* Without the dashes. */
    const char *argument; /* "NAME", or NULL if it takes none. */
    const char *help;
    view_printer *print;
    bool needs_site_lines;
    enum sort_key sort; /* Unless the user gives one. */
};

/* In the order they are printed. Ends with a row of zeros. */
extern const struct view views[];

/* NULL if there is none. */
const struct view *view_named(const char *option);

view_printer print_flat, print_call_graph, print_tree, print_images, print_threads, print_overhead;
view_printer print_lines, print_waiting, print_annotate, print_disassemble;
