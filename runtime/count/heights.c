#include "count/heights.h"

static void update_slots(const struct function_table *functions, struct slot_table *table)
{
    for (struct slot *slot = table->slots + 1; slot < table->slots + table->capacity; slot++) {
        if (!slot->target || slot_twins(slot))
            continue;
        const struct cprof_arc *arc = slot_arc(slot);
        store_relaxed(&slot->target,
                      (uintptr_t)arc + kind_by_height(&functions->items[arc->function]));
    }
}

/* The call graph, backwards. Lists are linked by index, and end with 0. */
struct vertex {
    uint32_t callers;  /* Its first edge. */
    uint32_t unsolved; /* The arcs out of it whose callees have no height yet. */
    uint32_t height;   /* The least that it can be, given the others. */
    uint32_t next_ready;
};

struct edge {
    uint32_t caller, next;
};

static void link_edges(const struct item_chain *arcs, struct vertex *vertices, struct edge *edges)
{
    uint32_t last = 0;
    struct chain_walk walk = chain_walk(arcs);
    for (const struct cprof_arc *arc; (arc = chain_next(&walk));) {
        if (!arc->caller_function || arc->flags & (CPROF_ARC_INNER | CPROF_ARC_REPEAT))
            continue;
        edges[++last] = (struct edge){arc->caller_function, vertices[arc->function].callers};
        vertices[arc->function].callers = last;
        vertices[arc->caller_function].unsolved++;
    }
}

/* Kahn's topological sort, from the leaves up. It never reaches a function that leads to a cycle.
 */
static void solve(struct function_table *functions, struct vertex *vertices,
                  const struct edge *edges)
{
    uint32_t ready = 0;
    for (uint32_t number = 1; number <= functions->last; number++) {
        functions->items[number].height = TALL;
        if (!vertices[number].unsolved) {
            vertices[number].next_ready = ready;
            ready = number;
        }
    }
    while (ready) {
        const struct vertex *solved = &vertices[ready];
        functions->items[ready].height = solved->height;
        ready = solved->next_ready;
        for (uint32_t edge = solved->callers; edge; edge = edges[edge].next) {
            struct vertex *caller = &vertices[edges[edge].caller];
            if (caller->height <= solved->height)
                caller->height = solved->height + 1;
            if (--caller->unsolved == 0) {
                caller->next_ready = ready;
                ready = edges[edge].caller;
            }
        }
    }
}

void heights_measure(struct function_table *functions, const struct item_chain *arcs, size_t count,
                     struct slot_table *slots)
{
    /* A handler that jumped away from here would leave slots that disagree with the heights. */
    const signal_mask saved = signals_block();
    struct arena scratch = {0};
    struct vertex *vertices = arena_take(&scratch, (functions->last + 1) * sizeof *vertices);
    struct edge *edges = arena_take(&scratch, (count + 1) * sizeof *edges);
    if (vertices && edges) {
        link_edges(arcs, vertices, edges);
        solve(functions, vertices, edges);
        update_slots(functions, slots);
    }
    arena_release(&scratch);
    signals_restore(saved);
}

void heights_add_arc(struct function_table *functions, const struct cprof_arc *arc,
                     struct slot_table *slots, struct frame *top)
{
    struct function_state *items = functions->items;
    const uint32_t lowest = arc->caller_function ? items[arc->caller_function].height : TALL;
    if (lowest == TALL || lowest > items[arc->function].height)
        return;
    const signal_mask saved = signals_block();
    /* Those that are active were entered unchecked. They are the top frames, being the lowest. */
    for (struct frame *frame = top; frame && items[frame_arc(frame)->function].height < TALL;
         frame = frame_below(frame))
        items[frame_arc(frame)->function].latest = frame_arc(frame);
    for (uint32_t number = 1; number <= functions->last; number++)
        if (items[number].height >= lowest)
            items[number].height = TALL;
    update_slots(functions, slots);
    signals_restore(saved);
}
