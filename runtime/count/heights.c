#include "count/heights.h"

#include "count/components.h"

enum {
    /* The calls for each arc before the first measurement; it doubles with each of the next few. */
    FIRST_WAIT = 2,
    MOST_DOUBLINGS = 5,
    /* Each takes a pass over the slots. The last levels everything, and so needs no other. */
    MOST_LEVELLINGS = 8,
};

static void update_slots(const struct call_graph *graph)
{
    const struct slot_table *table = &graph->slots;
    for (struct slot *slot = table->slots + 1; slot < table->slots + table->capacity; slot++)
        if (slot->target && !slot_copies(slot))
            store_relaxed(&slot->target,
                          (uintptr_t)slot_arc(slot) + unrecursed_kind(graph, slot_arc(slot)));
}

void heights_measure_if_due(struct call_graph *graph, uint64_t seq)
{
    if (graph->is_measured || !graph->functions.last ||
        seq - graph->measured_at < FIRST_WAIT * graph->arc_count << graph->measurements)
        return;
    /* A handler that jumped away from here would leave slots that disagree with the heights. */
    const signal_mask saved = signals_block();
    if (components_measure(&graph->functions, &graph->arcs, graph->arc_count)) {
        update_slots(graph);
        graph->levellings = 0;
    }
    graph->is_measured = true;
    if (graph->measurements < MOST_DOUBLINGS)
        graph->measurements++;
    graph->measured_at = seq;
    signals_restore(saved);
}

/* Any new cycle lies between these heights. */
static void level(struct call_graph *graph, uint32_t low, uint32_t high, struct frame *top)
{
    struct function_state *items = graph->functions.items;
    const signal_mask saved = signals_block();
    /* Some that are active were entered unchecked. Heights rise from the top frame down. */
    for (struct frame *frame = top; frame && items[frame_arc(frame)->function].height <= high;
         frame = frame_below(frame))
        if (!items[frame_arc(frame)->function].may_recurse)
            items[frame_arc(frame)->function].latest = frame_arc(frame);
    for (uint32_t number = 1; number <= graph->functions.last; number++) {
        if (items[number].height >= low && items[number].height <= high) {
            items[number].height = low & GREATEST_HEIGHT;
            items[number].may_recurse = true;
        }
    }
    update_slots(graph);
    graph->is_measured = false;
    signals_restore(saved);
}

void heights_add_arc(struct call_graph *graph, const struct cprof_arc *arc, struct frame *top)
{
    struct function_state *callee = &graph->functions.items[arc->function];
    const struct function_state *caller = &graph->functions.items[arc->caller_function];
    if (!callee->first_arc) {
        /* A new function calls nothing yet, so it fits anywhere below its caller. */
        const uint32_t height = arc->caller_function
                                    ? caller->height - (uint32_t)!caller->may_recurse
                                    : GREATEST_HEIGHT;
        callee->height = height & GREATEST_HEIGHT;
        graph->is_measured = false;
    }
    if (!arc->caller_function || caller->height > callee->height ||
        (caller->height == callee->height && caller->may_recurse && callee->may_recurse))
        return;
    if (++graph->levellings < MOST_LEVELLINGS)
        level(graph, caller->height, callee->height, top);
    else
        level(graph, 0, GREATEST_HEIGHT, top);
}
