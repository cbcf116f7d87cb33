#include "count/components.h"

/* Vertices are function numbers. Lists are linked by index, and end with 0. */
struct vertex {
    uint32_t edges;  /* The first that is yet to be followed. */
    uint32_t order;  /* In which it was reached; 0 until then. */
    uint32_t low;    /* The least order that it leads to among the pending; 0 once it is placed. */
    uint32_t parent; /* From which it was reached. */
    uint32_t next_pending;
};

struct edge {
    uint32_t callee, next;
};

struct search {
    struct function_state *functions;
    struct vertex *vertices;
    struct edge *edges;
    uint32_t reached;
    uint32_t pending; /* The last vertex reached whose component is not yet whole. */
};

static void link_edges(const struct search *search, const struct item_chain *arcs)
{
    uint32_t last = 0;
    struct chain_walk walk = chain_walk(arcs);
    for (const struct cprof_arc *arc; (arc = chain_next(&walk));) {
        if (!arc->caller_function || arc_is_copy(arc))
            continue;
        struct vertex *caller = &search->vertices[arc->caller_function];
        search->edges[++last] = (struct edge){arc->function, caller->edges};
        caller->edges = last;
    }
}

static uint32_t reach(struct search *search, uint32_t number, uint32_t parent)
{
    struct vertex *vertex = &search->vertices[number];
    vertex->order = vertex->low = ++search->reached;
    vertex->parent = parent;
    vertex->next_pending = search->pending;
    search->pending = number;
    search->functions[number].height = HEIGHT_STEP;
    search->functions[number].may_recurse = false;
    return number;
}

/* The pending vertices, back to `first`, are a component: all get the greatest of their heights. */
static void place_component(struct search *search, uint32_t first)
{
    struct vertex *vertices = search->vertices;
    const uint32_t end = vertices[first].next_pending;
    uint32_t height = 0;
    for (uint32_t each = search->pending; each != end; each = vertices[each].next_pending)
        if (search->functions[each].height > height)
            height = search->functions[each].height;
    for (; search->pending != end; search->pending = vertices[search->pending].next_pending) {
        search->functions[search->pending].height = height & GREATEST_HEIGHT;
        vertices[search->pending].low = 0;
    }
}

/* Takes in an edge whose callee has been reached. One that is still pending leads back here. */
static void take_edge(const struct search *search, uint32_t caller, uint32_t callee)
{
    struct function_state *function = &search->functions[caller];
    const uint32_t low = search->vertices[callee].low;
    const uint32_t above = (uint32_t)search->functions[callee].height + HEIGHT_STEP;
    if (!low && above > function->height)
        function->height = above & GREATEST_HEIGHT;
    if (low && low < search->vertices[caller].low)
        search->vertices[caller].low = low;
    if (low)
        function->may_recurse = true;
}

/* Depth first, without recursion: a hook may have little stack. */
static void search_from(struct search *search, uint32_t root)
{
    for (uint32_t number = reach(search, root, 0); number;) {
        struct vertex *vertex = &search->vertices[number];
        const struct edge *edge = &search->edges[vertex->edges];
        if (!vertex->edges) {
            if (vertex->low == vertex->order)
                place_component(search, number);
            number = vertex->parent;
        } else if (!search->vertices[edge->callee].order) {
            number = reach(search, edge->callee, number);
        } else {
            take_edge(search, number, edge->callee);
            vertex->edges = edge->next;
        }
    }
}

bool components_measure(struct function_table *functions, const struct item_chain *arcs,
                        size_t count)
{
    struct arena scratch = {0};
    struct search search = {.functions = functions->items,
                            .vertices =
                                arena_take(&scratch, (functions->last + 1) * sizeof(struct vertex)),
                            .edges = arena_take(&scratch, (count + 1) * sizeof(struct edge))};
    const bool has_memory = search.vertices && search.edges;
    if (has_memory) {
        link_edges(&search, arcs);
        for (uint32_t number = 1; number <= functions->last; number++)
            if (!search.vertices[number].order)
                search_from(&search, number);
    }
    arena_release(&scratch);
    return has_memory;
}
