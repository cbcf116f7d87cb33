#include "count/recursion.h"

#include "base/system.h"
#include "count/arcs.h"

/* No function is raised more often than this. */
enum { HEIGHT_LIMIT = 12 };

/* NULL for a caller in another lane, which is in none of this one's cycles. */
static struct arc_activity *caller_of(const struct lane *lane, const struct cprof_arc *arc)
{
    const struct index_key key = {arc->caller, 0, KEY_NAME};
    return (struct arc_activity *)index_get(&lane->activities, key);
}

static void raise_to(struct arc_activity *function, uint32_t height, struct arc_activity **pending)
{
    height = height < HEIGHT_LIMIT ? height : HEIGHT_LIMIT;
    if (!function || function->height >= height)
        return;
    function->height = height;
    if (!function->next_pending) {
        function->next_pending = *pending ? *pending : function; /* The last points to itself. */
        *pending = function;
    }
}

static void raise_callers(const struct lane *lane, struct arc_activity *function,
                          struct arc_activity **pending)
{
    const uint32_t height = function->height;
    for (struct cprof_arc *arc = function->incoming, *next; arc; arc = next) {
        next = arc->runtime_recursive;
        raise_to(caller_of(lane, arc), height + 1, pending);
        if (height < HEIGHT_LIMIT)
            continue;
        arc->runtime_recursive = NULL;
        arc->runtime_key = 0;
        store_relaxed(&arc->flags, arc->flags | ARC_MAY_RECURSE);
        if (arc_is_open(arc))
            function->latest = arc;
    }
    if (height == HEIGHT_LIMIT)
        function->incoming = NULL;
}

void recursion_add_arc(struct lane *lane, struct cprof_arc *arc)
{
    struct arc_activity *callee = arc->runtime_activity;
    if (callee->name == arc->self)
        index_put(&lane->activities, &lane->arena, (struct index_key){callee->name, 0, KEY_NAME},
                  (uintptr_t)callee);
    if (callee->height == HEIGHT_LIMIT) {
        arc->flags |= ARC_MAY_RECURSE;
    } else {
        arc->runtime_recursive = callee->incoming;
        callee->incoming = arc;
    }
    struct arc_activity *caller = caller_of(lane, arc), *pending = NULL;
    if (!caller || caller->height > callee->height || caller->height == HEIGHT_LIMIT)
        return;
    /* A handler that jumped away from here would leave a cycle unmarked. */
    const signal_mask saved = signals_block();
    raise_to(caller, callee->height + 1, &pending);
    while (pending) {
        struct arc_activity *function = pending;
        pending = function->next_pending == function ? NULL : function->next_pending;
        function->next_pending = NULL;
        raise_callers(lane, function, &pending);
    }
    signals_restore(saved);
}
