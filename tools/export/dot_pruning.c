#include "export/dot_pruning.h"

enum { FUNCTIONS_BY_SELF = 16, FUNCTIONS_MAX = 36, CALLERS_MAX = 3, ARCS_ALWAYS_READABLE = 60 };

static const double least_share = 0.005, wrapped_share = 0.98;

static double share_of_samples(const struct profile *profile, struct measure measure)
{
    return event_percent(profile->events.items, profile_amount(profile, measure, 0).value) / 100;
}

static double share_of_calls(const struct profile *profile, uint64_t calls)
{
    return profile->summary.calls ? (double)calls / (double)profile->summary.calls : 0;
}

double drawing_self_share(const struct drawing *drawing, uint32_t function)
{
    const struct function *row = &drawing->profile->functions.items[function];
    return drawing->by_samples ? share_of_samples(drawing->profile, row->self)
                               : share_of_calls(drawing->profile, row->calls);
}

double drawing_total_share(const struct drawing *drawing, uint32_t function)
{
    const struct function *row = &drawing->profile->functions.items[function];
    if (drawing->by_samples && row->total_known)
        return share_of_samples(drawing->profile, row->total);
    if (!drawing->by_samples && row->seqs_known)
        return share_of_calls(drawing->profile, row->call_seqs);
    return drawing_self_share(drawing, function);
}

static double arc_share(const struct drawing *drawing, const struct arc *arc)
{
    if (drawing->by_samples && drawing->profile->summary.totals_known)
        return share_of_samples(drawing->profile, arc->total);
    return share_of_calls(drawing->profile, arc->seqs_known ? arc->call_seqs : arc->calls);
}

/* Its total, unless it only hands its time on to one callee: a dashed arrow says that as well. */
static double share_unless_wrapper(const struct drawing *drawing, uint32_t id)
{
    const struct profile *profile = drawing->profile;
    const struct function *function = &profile->functions.items[id];
    double total = drawing_total_share(drawing, id);
    if (!drawing->by_samples || !function->total_known)
        return total;
    for (size_t i = 0; i < function->callers.count; i++)
        if (profile->arcs.items[profile_list(profile, function->callers, i)].caller == NO_ID)
            return total;
    for (size_t i = 0; i < function->callees.count; i++) {
        const struct arc *arc = &profile->arcs.items[profile_list(profile, function->callees, i)];
        if (arc->callee != id && arc_share(drawing, arc) >= wrapped_share * total)
            return 0;
    }
    return total;
}

static void draw_function(struct drawing *drawing, uint32_t function)
{
    drawing->drawn[function] = true;
    array_push(&drawing->functions, function);
}

static void draw_largest(struct drawing *drawing, const struct selection *rows, size_t up_to,
                         double (*share_of)(const struct drawing *, uint32_t))
{
    while (drawing->functions.count < up_to) {
        uint32_t largest = NO_ID;
        double largest_share = drawing->functions.count < FUNCTIONS_BY_SELF ? 0 : least_share;
        for (size_t i = 0; i < rows->functions.count; i++) {
            uint32_t id = rows->functions.items[i];
            if (!drawing->drawn[id] && share_of(drawing, id) > largest_share) {
                largest = id;
                largest_share = share_of(drawing, id);
            }
        }
        if (largest == NO_ID)
            return;
        draw_function(drawing, largest);
    }
}

static void choose_functions(struct drawing *drawing, const struct request *request)
{
    const struct selection *rows = request->selection;
    if (request->filter->top || rows->functions.count <= FUNCTIONS_MAX) {
        for (size_t i = 0; i < rows->functions.count; i++)
            draw_function(drawing, rows->functions.items[i]);
        return;
    }
    draw_largest(drawing, rows, FUNCTIONS_BY_SELF, drawing_self_share);
    draw_largest(drawing, rows, FUNCTIONS_MAX, share_unless_wrapper);
}

static int compare_arcs(const void *left, const void *right)
{
    const struct drawn_arc *a = left, *b = right;
    if (a->callee != b->callee)
        return COMPARE(a->callee, b->callee);
    return a->share != b->share ? COMPARE(b->share, a->share) : COMPARE(a->caller, b->caller);
}

static void add_direct_arcs(struct drawing *drawing)
{
    for (uint32_t id = 0; id < drawing->profile->arcs.count; id++) {
        const struct arc *arc = &drawing->profile->arcs.items[id];
        if (arc->caller != NO_ID && drawing->drawn[arc->caller] && drawing->drawn[arc->callee])
            array_push(&drawing->arcs,
                       (struct drawn_arc){arc->caller, arc->callee, id, arc_share(drawing, arc)});
    }
}

/* Sampled stacks show how a drawn function reached another through those that are not drawn. */
static void add_paths(struct drawing *drawing)
{
    const struct profile *profile = drawing->profile;
    const struct node *nodes = profile->nodes.items;
    uint32_t *nearest = allocate(profile->nodes.count, sizeof *nearest);
    struct map known = {0};
    for (size_t i = 0; i < drawing->arcs.count; i++)
        map_intern(&known, drawing->arcs.items[i].caller, drawing->arcs.items[i].callee,
                   (uint32_t)i);
    for (size_t id = 0; id < profile->nodes.count; id++) {
        uint32_t parent = nodes[id].parent, callee = nodes[id].function;
        uint32_t caller = parent == NO_ID ? NO_ID : nearest[parent];
        nearest[id] = drawing->drawn[callee] ? callee : caller;
        if (!drawing->drawn[callee] || caller == NO_ID || caller == callee ||
            caller == nodes[parent].function)
            continue;
        uint32_t at = map_intern(&known, caller, callee, (uint32_t)drawing->arcs.count);
        if (at == drawing->arcs.count)
            array_push(&drawing->arcs, (struct drawn_arc){caller, callee, NO_ID, 0});
        if (drawing->arcs.items[at].arc == NO_ID)
            drawing->arcs.items[at].share += share_of_samples(profile, nodes[id].total);
    }
    map_free(&known);
    free(nearest);
}

/* Each function keeps its largest caller, and the next few if they matter. */
static void thin_out_arcs(struct drawing *drawing)
{
    size_t count = drawing->arcs.count, callers = 0;
    uint32_t callee = NO_ID;
    drawing->arcs.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct drawn_arc arc = drawing->arcs.items[i];
        callers = arc.callee == callee ? callers : 0;
        callee = arc.callee;
        if (callers == 0 || (callers < CALLERS_MAX && arc.share >= least_share)) {
            drawing->arcs.items[drawing->arcs.count++] = arc;
            callers += arc.caller != arc.callee;
        }
    }
}

struct ranked_function {
    uint32_t id;
    uint64_t first_seq;
};

static int compare_first_calls(const void *left, const void *right)
{
    const struct ranked_function *a = left, *b = right;
    return a->first_seq != b->first_seq ? COMPARE(a->first_seq, b->first_seq)
                                        : COMPARE(a->id, b->id);
}

/* Graphviz puts whichever member of a cycle it meets first on top. */
static void order_by_first_call(struct drawing *drawing)
{
    size_t count = drawing->functions.count;
    struct ranked_function *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        uint32_t id = drawing->functions.items[i];
        /* Unknown is 0, which wraps around to last. */
        order[i] =
            (struct ranked_function){id, drawing->profile->functions.items[id].first_seq - 1};
    }
    qsort(order, count, sizeof *order, compare_first_calls);
    for (size_t i = 0; i < count; i++)
        drawing->functions.items[i] = order[i].id;
    free(order);
}

void drawing_choose(struct drawing *drawing, const struct request *request)
{
    const struct profile *profile = request->profile;
    *drawing = (struct drawing){
        .profile = profile,
        .by_samples = profile->events.count && event_whole(profile->events.items),
        .drawn = allocate(profile->functions.count, sizeof(bool)),
    };
    choose_functions(drawing, request);
    order_by_first_call(drawing);
    add_direct_arcs(drawing);
    if (drawing->by_samples)
        add_paths(drawing);
    array_sort(&drawing->arcs, compare_arcs);
    if (drawing->arcs.count > ARCS_ALWAYS_READABLE)
        thin_out_arcs(drawing);
}

void drawing_free(struct drawing *drawing)
{
    free(drawing->drawn);
    array_free(&drawing->functions);
    array_free(&drawing->arcs);
}
