#include "export/callgrind_costs.h"
#include "export/stacks.h"

struct collector {
    const struct profile *profile;
    const bool *shown;
    struct callgrind_costs costs;
    struct map index;
};

/* Valid until the next call. */
static struct callgrind_cost *cost_of(struct collector *collector, uint32_t function, uint32_t line,
                                      uint32_t callee)
{
    uint32_t fresh = (uint32_t)collector->costs.count;
    uint32_t id = map_intern(&collector->index, (uint64_t)function << 32 | line, callee, fresh);
    if (id == fresh)
        array_push(&collector->costs, (struct callgrind_cost){function, line, callee, .calls = 0});
    return &collector->costs.items[id];
}

static struct callgrind_cost *call_cost(struct collector *collector, uint32_t caller,
                                        uint32_t location, uint32_t callee)
{
    const struct profile *profile = collector->profile;
    if (caller != NO_ID && collector->shown[caller])
        return cost_of(collector, caller, line_in_function(profile, caller, location), callee);
    enum stand_in stand_in = caller == NO_ID ? STAND_IN_THREAD_START : STAND_IN_FILTERED_OUT;
    return cost_of(collector, (uint32_t)profile->functions.count + stand_in, 0, callee);
}

static struct callgrind_cost *site_cost(struct collector *collector, uint32_t id)
{
    const struct site *site = &collector->profile->sites.items[id];
    const struct arc *arc = &collector->profile->arcs.items[site->arc];
    return call_cost(collector, arc->caller, site->location, arc->callee);
}

static struct callgrind_cost *entry_cost(struct collector *collector, const struct frame *frame)
{
    if (frame->site != NO_ID)
        return site_cost(collector, frame->site);
    const struct frame *frames = collector->profile->frames.items;
    uint32_t caller = frame->parent == NO_ID ? NO_ID : frames[frame->parent].function;
    return call_cost(collector, caller, NO_ID, frame->function);
}

/* A new array, by frame: whether its function is also further up the stack. */
static bool *find_reentries(const struct profile *profile)
{
    const struct frame *frames = profile->frames.items;
    bool *reentered = allocate(profile->frames.count, sizeof *reentered);
    bool *was_caller = allocate(profile->functions.count, sizeof *was_caller);
    for (size_t id = 0; id < profile->frames.count; id++) {
        if (frames[id].parent != NO_ID)
            was_caller[frames[frames[id].parent].function] = true;
        for (uint32_t up = was_caller[frames[id].function] ? frames[id].parent : NO_ID;
             up != NO_ID && !reentered[id]; up = frames[up].parent)
            reentered[id] = frames[up].function == frames[id].function;
    }
    free(was_caller);
    return reentered;
}

/* The format has no negative costs. */
static uint64_t cost_in(const struct sample *sample)
{
    return sample->amount.value <= INT64_MAX ? sample->amount.value : 0;
}

static void add_totals(struct collector *collector)
{
    const struct profile *profile = collector->profile;
    size_t events = profile->events.count;
    bool *reentered = find_reentries(profile);
    uint64_t *totals = allocate(profile->frames.count * events, sizeof *totals);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        totals[sample->frame * events + sample->event] += cost_in(sample);
    }
    for (size_t id = profile->frames.count; id-- > 0;) {
        const struct frame *frame = &profile->frames.items[id];
        bool is_charged = collector->shown[frame->function] && !reentered[id];
        for (size_t event = 0; event < events; event++) {
            uint64_t total = totals[id * events + event];
            if (frame->parent != NO_ID)
                totals[frame->parent * events + event] += total;
            if (is_charged && total)
                entry_cost(collector, frame)->values[event] += total;
        }
    }
    free(totals);
    free(reentered);
}

static void add_self(struct collector *collector)
{
    const struct profile *profile = collector->profile;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        uint32_t function = profile->frames.items[sample->frame].function;
        uint32_t line = line_in_function(profile, function, sample->location);
        if (collector->shown[function])
            cost_of(collector, function, line, NO_ID)->values[sample->event] += cost_in(sample);
    }
}

static void add_calls(struct collector *collector)
{
    const struct profile *profile = collector->profile;
    for (uint32_t id = 0; id < profile->sites.count; id++) {
        const struct site *site = &profile->sites.items[id];
        if (site->calls && collector->shown[profile->arcs.items[site->arc].callee])
            site_cost(collector, id)->calls += site->calls;
    }
    /* A function needs a line of its own, or viewers do not learn its file. */
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (collector->shown[id])
            cost_of(collector, id, profile->functions.items[id].line, NO_ID);
}

static int compare_costs(const void *left, const void *right)
{
    const struct callgrind_cost *a = left, *b = right;
    if (a->function != b->function)
        return COMPARE(a->function, b->function);
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(b->callee, a->callee);
}

struct callgrind_costs callgrind_costs_of(const struct request *request)
{
    struct collector collector = {request->profile, .shown = request->selection->function_shown};
    add_calls(&collector);
    add_self(&collector);
    if (request->profile->summary.totals_known)
        add_totals(&collector);
    map_free(&collector.index);
    array_sort(&collector.costs, compare_costs);
    return collector.costs;
}
