/* lines.h: what each source line cost. Calls and waiting need a profile loaded with site_lines. */
#pragma once
#include "profile/profile.h"

enum line_attribution {
    LINES_INNERMOST, /* Inlined code keeps its own lines, and names its function. */
    LINES_OF_OWNER,  /* Inlined code counts on the line of its call, in the owner's own source. */
};

/* One line, as part of one function. A function's rows sum to its self time. */
struct line_cost {
    uint32_t function;        /* The flat row that owns the time. */
    uint32_t line;            /* 0 if unknown. */
    const char *file;         /* NULL if unknown. */
    const char *inlined_from; /* The function whose line it is, if not the owner; else NULL. */
    uint32_t image;           /* Where its code is; may be NO_ID. */
    uint32_t callee;          /* Of the calls that stacks waited on here, the dearest; or NO_ID. */
    bool other_callees;       /* Stacks waited on other functions here too. */
    bool has_calls, has_executions;
    uint64_t calls;               /* Counted calls made from the line. */
    uint64_t executions;          /* The highest count of any basic block on it. */
    struct measure self, waiting; /* For line_amounts, not profile_amount. */
};

struct line_costs {
    const struct profile *profile;
    /* By function, then file, then line. Some have only calls or executions. */
    ARRAY(struct line_cost) rows;
    uint32_t *first_row; /* By function, and one more: its rows end where the next one's start. */
    ARRAY(struct amount) amounts;
    struct string_pool names;
};

void line_costs_make(struct line_costs *costs, const struct profile *profile,
                     enum line_attribution attribution);
void line_costs_free(struct line_costs *costs);

/* An amount for each of the profile's events; never NULL. `waiting` is the samples taken during a
 * call from the line, each once however deep the recursion. */
static inline const struct amount *line_amounts(const struct line_costs *costs,
                                                struct measure measure)
{
    return costs->amounts.items + measure.row * costs->profile->events.count;
}

enum line_order {
    LINES_BY_SELF,    /* Rows with self samples. */
    LINES_BY_WAITING, /* Rows with waiting samples. */
    LINES_BY_RUNNING, /* Rows with self samples or executions. */
    LINES_BY_ANY,     /* Rows with any of the three. */
};

struct ranked_lines {
    ARRAY(const struct line_cost *) rows; /* The caller frees it. */
    size_t left_out;                      /* By `top`. */
};

/* Largest first. `function_matches` is a selection's; `top` is 0 for all. */
struct ranked_lines rank_lines(const struct line_costs *costs, enum line_order order,
                               const bool *function_matches, size_t top);
