#include "view/views.h"

const struct view views[] = {
    {"flat", .help = "a row per function (the default; also -p)", .print = print_flat},
    {"call-graph", .help = "each function's callers and callees (also -q)",
     .print = print_call_graph, .sort = SORT_TOTAL},
    {"tree", .help = "sampled stacks from the top down", .print = print_tree},
    {"lines", .help = "self time per source line", .print = print_lines, .needs_site_lines = true},
    {"waiting", .help = "the calls that stacks waited on, and the lines that ran",
     .print = print_waiting, .needs_site_lines = true},
    {"blocked", .help = "the lines that waited off the processor, and for what",
     .print = print_blocked, .needs_site_lines = true},
    {"annotate", "NAME", "a function's source, with samples and counts per line",
     .print = print_annotate, .needs_site_lines = true},
    {"disassemble", "NAME", "its instructions, with their samples", .print = print_disassemble},
    {"images", .help = "samples per program and shared object", .print = print_images},
    {"threads", .help = "a row per thread", .print = print_threads},
    {"timeline", .help = "each thread's load and leading functions over time",
     .print = print_timeline},
    {"latency", .help = "how long the calls of timed functions took, and the slowest",
     .print = print_latency},
    {"overhead", .help = "what counting cost, and how to cut it", .print = print_overhead},
    {0},
};

const struct view *view_named(const char *option)
{
    for (const struct view *view = views; view->option; view++)
        if (strcmp(view->option, option) == 0)
            return view;
    return NULL;
}
