/* random_calls SEED JUMPS: makes random calls, recursion and (unless JUMPS is 0) long jumps, and
 * writes the figures that the definitions give to graph.model, counts.model and contexts.model. */
#include "support/program.h"

#include <setjmp.h>
#include <stdbool.h>

enum { MAIN = 6, NAMES, MAX_DEPTH = 24, CALLS = 20000 };

struct figures {
    long calls, call_seqs;
    long last_seq; /* So that each number counts once, however deep the recursion. */
};

static const char *const names[NAMES] = {"f0", "f1", "f2", "f3", "f4", "f5", "main"};
static struct figures of_function[NAMES], of_arc[NAMES][NAMES];
static int stack[MAX_DEPTH + 1];
static jmp_buf *catchers[MAX_DEPTH + 1];
/* A context is a path without repeats, written as a number with a digit for each function. */
static long context_calls[1 << 3 * NAMES];
static int contexts[MAX_DEPTH + 1];
static long seq;
static uint64_t seed;
static bool jumps;

HELPER void count_seq(struct figures *figures)
{
    figures->call_seqs += figures->last_seq != seq;
    figures->last_seq = seq;
}

HELPER int context_after(int context, int function)
{
    for (int earlier = context; earlier; earlier /= 8)
        if (earlier % 8 == function + 1)
            return earlier;
    return context * 8 + function + 1;
}

/* The model: each new number goes to every function and arc on the stack. */
UNCOUNTED static void model_call(int function, int depth)
{
    seq++;
    stack[depth] = function;
    catchers[depth] = NULL;
    of_function[function].calls++;
    contexts[depth] = context_after(depth ? contexts[depth - 1] : 0, function);
    context_calls[contexts[depth]]++;
    if (depth > 0)
        of_arc[stack[depth - 1]][function].calls++;
    for (int level = 0; level <= depth; level++) {
        count_seq(&of_function[stack[level]]);
        if (level > 0)
            count_seq(&of_arc[stack[level - 1]][stack[level]]);
    }
}

UNCOUNTED static void maybe_jump(int depth)
{
    if (!jumps || random_below(&seed, 8) != 0)
        return;
    for (int level = random_below(&seed, depth); level >= 0; level--)
        if (catchers[level])
            longjmp(*catchers[level], 1);
}

UNCOUNTED static bool wants_call(int depth)
{
    return depth < MAX_DEPTH && seq < CALLS && random_below(&seed, 100) < 70 - 2 * depth;
}

static void f0(int depth), f1(int depth), f2(int depth), f3(int depth), f4(int depth),
    f5(int depth);

/* Direct calls have a site each; the rest share one. */
HELPER void call_any(int depth)
{
    static void (*const table[MAIN])(int) = {f0, f1, f2, f3, f4, f5};
    int choice = random_below(&seed, MAIN + 2);
    if (choice == MAIN)
        f0(depth + 1);
    else if (choice == MAIN + 1)
        f3(depth + 1);
    else
        table[choice](depth + 1);
    KEEP();
}

#define PLAIN(number, frame_bytes)                                                                 \
    COUNTED static void f##number(int depth)                                                       \
    {                                                                                              \
        char frame[frame_bytes];                                                                   \
        __asm__ volatile("" : : "r"(frame) : "memory");                                            \
        model_call(number, depth);                                                                 \
        while (wants_call(depth))                                                                  \
            call_any(depth);                                                                       \
        maybe_jump(depth);                                                                         \
    }

#define CATCHING(number)                                                                           \
    COUNTED static void f##number(int depth)                                                       \
    {                                                                                              \
        jmp_buf catcher;                                                                           \
        model_call(number, depth);                                                                 \
        catchers[depth] = &catcher;                                                                \
        (void)setjmp(catcher);                                                                     \
        while (wants_call(depth))                                                                  \
            call_any(depth);                                                                       \
        catchers[depth] = NULL;                                                                    \
        maybe_jump(depth);                                                                         \
    }

PLAIN(0, 8)
PLAIN(1, 8)
PLAIN(2, 700)
CATCHING(3)
CATCHING(4)
PLAIN(5, 100)

UNCOUNTED static void write_model(void)
{
    FILE *graph = fopen("graph.model", "w"), *counts = fopen("counts.model", "w");
    EXPECT(graph && counts);
    fprintf(graph, "- main 1 %ld\n", seq);
    for (int caller = 0; caller < NAMES; caller++) {
        const struct figures *own = &of_function[caller];
        fprintf(counts, "%s %ld %ld\n", names[caller], own->calls, own->call_seqs);
        for (int callee = 0; callee < NAMES; callee++) {
            const struct figures *arc = &of_arc[caller][callee];
            if (arc->calls)
                fprintf(graph, "%s %s %ld %ld\n", names[caller], names[callee], arc->calls,
                        arc->call_seqs);
        }
    }
    EXPECT(fclose(graph) == 0 && fclose(counts) == 0);
}

/* As folded stacks. */
UNCOUNTED static void write_contexts(void)
{
    FILE *file = fopen("contexts.model", "w");
    EXPECT(file);
    for (int context = 1; context < 1 << 3 * NAMES; context++) {
        for (int shift = 3 * (NAMES - 1); shift >= 0 && context_calls[context]; shift -= 3)
            if (context >> shift)
                fprintf(file, "%s%c", names[(context >> shift) % 8 - 1], shift ? ';' : ' ');
        if (context_calls[context])
            fprintf(file, "%ld\n", context_calls[context]);
    }
    EXPECT(fclose(file) == 0);
}

int main(int argc, char **argv)
{
    seed = (uint64_t)number_argument(argc, argv, 1, 1);
    jumps = number_argument(argc, argv, 2, 1) != 0;
    model_call(MAIN, 0);
    while (seq < CALLS)
        call_any(0);
    write_model();
    write_contexts();
    return 0;
}
