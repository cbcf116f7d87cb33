#include "count/recursion.h"

#include "base/system.h"
#include "count/slot_table.h"

enum {
    TALL = 6, /* No function is raised more often than this. */
    /* The height of a function that was too dear to search, and of all that lead to it. Each is
     * taken to be on a cycle. */
    UNSEARCHED,
    FIRST_STEPS = 1 << 18,
    STEPS_PER_ARC = 16,
};

/* Once a function may recurse, its arcs lead to their twins and no longer to one another. */
struct caller_link {
    struct arc_activity *caller;
    const struct caller_link *next;
};

struct callers {
    const struct cprof_arc *arc;
    const struct caller_link *link;
};

/* NULL for a caller in another lane, which is in none of this one's cycles. */
static struct arc_activity *caller_of(const struct cprof_arc *arc)
{
    const struct cprof_arc *first = arc->flags & ARC_OWN_CALLER ? store_item(arc->caller) : NULL;
    return first ? first->runtime_activity : NULL;
}

static struct callers callers_of(const struct arc_activity *function)
{
    return (struct callers){function->incoming, function->callers};
}

/* NULL after the last. */
static struct arc_activity *next_caller(struct callers *callers)
{
    struct arc_activity *caller = NULL;
    for (; !caller && callers->arc; callers->arc = callers->arc->runtime_recursive)
        caller = caller_of(callers->arc);
    for (; !caller && callers->link; callers->link = callers->link->next)
        caller = callers->link->caller;
    return caller;
}

/* In a list of functions the last points to itself, so that NULL means "in none". */
static void list_push(struct arc_activity **list, struct arc_activity *function)
{
    function->next_listed = *list ? *list : function;
    *list = function;
}

static struct arc_activity *list_after(const struct arc_activity *function)
{
    return function->next_listed == function ? NULL : function->next_listed;
}

static struct arc_activity *list_pop(struct arc_activity **list)
{
    struct arc_activity *function = *list;
    if (function) {
        *list = list_after(function);
        function->next_listed = NULL;
    }
    return function;
}

/* False without memory. */
static bool link_caller(struct lane *lane, struct arc_activity *function,
                        struct arc_activity *caller)
{
    if (!caller || function->height == UNSEARCHED ||
        (function->callers && function->callers->caller == caller))
        return true;
    struct caller_link *link = arena_take(&lane->arena, sizeof *link);
    if (!link)
        return false;
    *link = (struct caller_link){caller, function->callers};
    function->callers = link;
    return true;
}

/* False, with nothing changed that matters, without memory. */
static bool mark(struct lane *lane, struct arc_activity *function)
{
    for (const struct cprof_arc *arc = function->incoming; arc; arc = arc->runtime_recursive)
        if (!link_caller(lane, function, caller_of(arc)))
            return false;
    for (struct cprof_arc *arc = function->incoming, *next; arc; arc = next) {
        next = arc->runtime_recursive;
        arc->runtime_recursive = NULL;
        store_relaxed(&arc->flags, arc->flags | ARC_MAY_RECURSE);
        slot_table_dismiss(lane, arc);
        const struct cprof_tally *open = slot_table_find_open(lane, arc);
        function->latest = open ? open : function->latest;
    }
    function->incoming = NULL;
    function->may_recurse = true;
    return true;
}

static uint8_t height_above(const struct arc_activity *callee)
{
    return callee->height < TALL ? (uint8_t)(callee->height + 1) : callee->height;
}

static void raise_to(struct arc_activity *function, uint8_t height, struct arc_activity **pending)
{
    if (function->height >= height)
        return;
    function->height = height;
    if (!function->next_listed)
        list_push(pending, function);
}

static void raise_with_callers(struct lane *lane, struct arc_activity *function, uint8_t height)
{
    struct arc_activity *pending = NULL;
    raise_to(function, height, &pending);
    while ((function = list_pop(&pending))) {
        struct callers callers = callers_of(function);
        for (struct arc_activity *caller; (caller = next_caller(&callers));)
            raise_to(caller, height_above(function), &pending);
        if (function->height == UNSEARCHED)
            mark(lane, function);
    }
}

static bool take_step(struct lane *lane)
{
    if (lane->search_steps >= FIRST_STEPS + STEPS_PER_ARC * lane->arc_count)
        return false;
    lane->search_steps++;
    return true;
}

/* Lists the function and all that lead to it, the farthest first. False if it ran out of steps. */
static bool list_ancestors(struct lane *lane, struct arc_activity *function,
                           struct arc_activity **found)
{
    struct arc_activity *pending = NULL;
    bool whole = true;
    list_push(&pending, function);
    while ((function = list_pop(&pending))) {
        list_push(found, function);
        struct callers callers = callers_of(function);
        for (struct arc_activity *caller; whole && (caller = next_caller(&callers));) {
            whole = take_step(lane);
            if (caller->height == TALL && !caller->next_listed)
                list_push(&pending, caller);
        }
    }
    return whole;
}

/* Gives `cycle` to each ancestor that one with it leads to. False if it ran out of steps. */
static bool spread_cycle(struct lane *lane, struct arc_activity *ancestors, uint32_t cycle)
{
    for (bool spread = true; spread;) {
        spread = false;
        for (struct arc_activity *function = ancestors; function; function = list_after(function)) {
            struct callers callers = callers_of(function);
            for (const struct arc_activity *caller;
                 function->cycle != cycle && (caller = next_caller(&callers));) {
                if (!take_step(lane))
                    return false;
                function->cycle = caller->cycle == cycle ? cycle : function->cycle;
                spread |= caller->cycle == cycle;
            }
        }
    }
    return true;
}

/* Marks the functions on the cycles that a new arc has closed. False if they are not all known. */
static bool mark_cycles(struct lane *lane, struct arc_activity *caller, struct arc_activity *callee)
{
    struct arc_activity *ancestors = NULL;
    bool known = list_ancestors(lane, caller, &ancestors);
    const bool closed = known && callee->next_listed;
    if (closed) {
        callee->cycle = ++lane->cycles;
        known = spread_cycle(lane, ancestors, callee->cycle);
    }
    for (struct arc_activity *function; (function = list_pop(&ancestors));)
        if (closed && known && function->cycle == callee->cycle)
            known = mark(lane, function);
    return known;
}

static bool share_a_cycle(const struct arc_activity *a, const struct arc_activity *b)
{
    return a->cycle && a->cycle == b->cycle;
}

void recursion_add_arc(struct lane *lane, struct cprof_arc *arc)
{
    struct arc_activity *callee = arc->runtime_activity;
    if (callee->may_recurse) {
        arc->flags |= ARC_MAY_RECURSE;
    } else {
        arc->runtime_recursive = callee->incoming;
        signal_fence();
        callee->incoming = arc;
    }
    struct arc_activity *caller = caller_of(arc);
    if (!caller || caller->height > callee->height || caller->height == UNSEARCHED ||
        share_a_cycle(caller, callee))
        return;
    /* A handler that jumped away from here would leave a cycle unmarked. */
    const signal_mask saved = signals_block();
    bool known = !callee->may_recurse || link_caller(lane, callee, caller);
    raise_with_callers(lane, caller, height_above(callee));
    if (known && callee->height == TALL)
        known = mark_cycles(lane, caller, callee);
    if (!known)
        raise_with_callers(lane, caller, UNSEARCHED);
    signals_restore(saved);
}
