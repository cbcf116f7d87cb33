/* growing_graph SEED FUNCTIONS PERCENT [ARCS]: follows random paths through a call graph that keeps
 * gaining arcs, PERCENT of which may close a cycle. Writes the figures that the definitions give to
 * graph.model and counts.model. */
#include "support/many_functions.h"

enum { MAIN = FUNCTIONS, NAMES, MAX_DEPTH = 40, PATHS_PER_ARC = 6, ARCS_PER_FUNCTION = 4 };

struct figures {
    long calls, call_seqs;
    long last_path; /* So that only the outermost call on a path counts. */
};

static struct figures of_function[NAMES], of_arc[NAMES][NAMES];
static int callees[FUNCTIONS][FUNCTIONS * ARCS_PER_FUNCTION], callee_count[FUNCTIONS];
static long paths;
static uint64_t seed;

HELPER void count_call(struct figures *figures, int calls_left)
{
    figures->calls++;
    figures->call_seqs += figures->last_path != paths ? calls_left : 0;
    figures->last_path = paths;
}

HELPER void follow_random_path(int function)
{
    int path[MAX_DEPTH + 1], length = 0;
    for (int wanted = 1 + random_below(&seed, MAX_DEPTH); length < wanted;) {
        path[length++] = function;
        if (!callee_count[function])
            break;
        function = callees[function][random_below(&seed, callee_count[function])];
    }
    path[length] = END_OF_PATH;
    paths++;
    of_function[MAIN].call_seqs += length;
    for (int i = 0; i < length; i++) {
        count_call(&of_function[path[i]], length - i);
        count_call(&of_arc[i ? path[i - 1] : MAIN][path[i]], length - i);
    }
    follow_path(path);
}

UNCOUNTED static void write_name(FILE *file, int function)
{
    fprintf(file, function == MAIN ? "main " : "f%03o ", function);
}

UNCOUNTED static void write_model(void)
{
    FILE *graph = fopen("graph.model", "w"), *counts = fopen("counts.model", "w");
    EXPECT(graph && counts);
    fprintf(graph, "- main 1 %ld\n", of_function[MAIN].call_seqs);
    for (int caller = 0; caller < NAMES; caller++) {
        const struct figures *own = &of_function[caller];
        if (!own->calls)
            continue;
        write_name(counts, caller);
        fprintf(counts, "%ld %ld\n", own->calls, own->call_seqs);
        for (int callee = 0; callee < FUNCTIONS; callee++) {
            const struct figures *arc = &of_arc[caller][callee];
            if (!arc->calls)
                continue;
            write_name(graph, caller);
            write_name(graph, callee);
            fprintf(graph, "%ld %ld\n", arc->calls, arc->call_seqs);
        }
    }
    EXPECT(fclose(graph) == 0 && fclose(counts) == 0);
}

int main(int argc, char **argv)
{
    seed = (uint64_t)number_argument(argc, argv, 1, 1);
    const int count = (int)number_argument(argc, argv, 2, FUNCTIONS);
    const long percent = number_argument(argc, argv, 3, 5);
    const long arcs = number_argument(argc, argv, 4, (long)count * ARCS_PER_FUNCTION);
    of_function[MAIN] = (struct figures){1, 1, 0};
    for (long arc = 0; arc < arcs; arc++) {
        const int a = random_below(&seed, count), b = random_below(&seed, count);
        const bool any_way = random_below(&seed, 100) < percent;
        const int caller = any_way || a < b ? a : b, callee = a + b - caller;
        if (any_way || a != b)
            callees[caller][callee_count[caller]++] = callee;
        for (int i = 0; i < PATHS_PER_ARC; i++)
            follow_random_path(i % 2 ? caller : random_below(&seed, count));
    }
    write_model();
    return 0;
}
