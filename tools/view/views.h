/* views.h: the text views. A new one is a file, a line here and a row in views.c. */
#pragma once
#include "view/request.h"

/* In the order they are printed. Ends with a row of zeros. */
extern const struct view views[];

/* NULL if there is none. */
const struct view *view_named(const char *option);

view_printer print_flat, print_call_graph, print_tree, print_images, print_threads, print_overhead;
view_printer print_timeline, print_lines, print_waiting, print_blocked, print_annotate,
    print_disassemble;
view_printer print_latency;
