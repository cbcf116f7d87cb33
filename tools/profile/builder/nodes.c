/* Without contexts a node is a path of functions.
 *
 * With them, samples must land on the nodes that hold the counts. But a context lists only
 * functions with hooks, each once, while a sampled stack may repeat one, and has the code without
 * hooks in between: its "bridge", as qsort is between a function and its comparison callback. So a
 * repeat goes to the earlier node, calls that the stack left out are followed again, and a context
 * hangs from as much of its bridges as they all share. */
#include "profile/builder/nodes.h"

#include "profile/builder/repeats.h"

/* Paths of functions, each named by its last step. */
struct step {
    uint32_t parent, function, length;
};

struct paths {
    ARRAY(struct step) steps;
    struct map ids;
};

static uint32_t length_of(const struct paths *paths, uint32_t path)
{
    return path == NO_ID ? 0 : paths->steps.items[path].length;
}

static uint32_t extended(struct paths *paths, uint32_t parent, uint32_t function)
{
    const uint32_t id = map_intern(&paths->ids, parent, function, (uint32_t)paths->steps.count);
    const struct step step = {parent, function, length_of(paths, parent) + 1};
    if (id == paths->steps.count)
        array_push(&paths->steps, step);
    return id;
}

static uint32_t shared_start(const struct paths *paths, uint32_t first, uint32_t second)
{
    while (first != second)
        if (length_of(paths, first) > length_of(paths, second))
            first = paths->steps.items[first].parent;
        else
            second = paths->steps.items[second].parent;
    return first;
}

/* Where a frame is: in which context, and how far into code without hooks beyond it. */
struct place {
    uint32_t context, bridge;
    bool is_sampled; /* It or a frame that it called. */
};

struct context_state {
    uint32_t bridge, node;
    bool is_sampled;
};

struct joiner {
    struct profile *profile;
    bool *has_hooks;                    /* By function. */
    struct place *places;               /* By frame. */
    ARRAY(struct context_state) states; /* By context. */
    struct paths contexts, bridges;
    struct map node_ids;
};

static void survey(struct joiner *joiner)
{
    const struct profile *profile = joiner->profile;
    bool *is_counted = allocate(profile->frames.count, sizeof *is_counted);
    for (size_t i = 0; i < profile->contexts.count; i++)
        is_counted[profile->contexts.items[i].frame] = true;
    for (size_t i = 0; i < profile->samples.count; i++)
        joiner->places[profile->samples.items[i].frame].is_sampled = true;
    for (size_t id = profile->frames.count; id-- > 0;) {
        const struct frame *frame = &profile->frames.items[id];
        joiner->has_hooks[frame->function] |=
            is_counted[id] || profile->functions.items[frame->function].seqs_known;
        if (frame->parent == NO_ID)
            continue;
        is_counted[frame->parent] |= is_counted[id];
        joiner->places[frame->parent].is_sampled |= joiner->places[id].is_sampled;
    }
    free(is_counted);
}

static uint32_t enter_context(struct joiner *joiner, struct place from, uint32_t function,
                              bool is_sampled)
{
    const struct paths *contexts = &joiner->contexts;
    for (uint32_t id = from.context; id != NO_ID; id = contexts->steps.items[id].parent)
        if (contexts->steps.items[id].function == function)
            return id;
    const uint32_t id = extended(&joiner->contexts, from.context, function);
    if (id == joiner->states.count)
        array_push(&joiner->states, (struct context_state){NO_ID, NO_ID, false});
    struct context_state *state = &joiner->states.items[id];
    if (is_sampled) {
        state->bridge = state->is_sampled
                            ? shared_start(&joiner->bridges, state->bridge, from.bridge)
                            : from.bridge;
        state->is_sampled = true;
    }
    return id;
}

static struct place enter(struct joiner *joiner, struct place from, uint32_t function,
                          bool is_sampled)
{
    if (joiner->has_hooks[function])
        return (struct place){enter_context(joiner, from, function, is_sampled), NO_ID, is_sampled};
    return (struct place){from.context, extended(&joiner->bridges, from.bridge, function),
                          is_sampled};
}

static void place_frames(struct joiner *joiner)
{
    struct repeat_finder repeats = {0};
    for (uint32_t id = 0; id < joiner->profile->frames.count; id++) {
        const struct frame *frame = &joiner->profile->frames.items[id];
        const bool is_sampled = joiner->places[id].is_sampled;
        struct place place = frame->parent == NO_ID ? (struct place){NO_ID, NO_ID, false}
                                                    : joiner->places[frame->parent];
        if (is_sampled) {
            find_repeats(&repeats, joiner->profile, id);
            for (size_t i = 0; i < repeats.functions.count; i++)
                place = enter(joiner, place, repeats.functions.items[i], true);
        }
        joiner->places[id] = enter(joiner, place, frame->function, is_sampled);
    }
    repeat_finder_free(&repeats);
}

static uint32_t child_node(struct joiner *joiner, uint32_t parent, uint32_t function)
{
    struct profile *profile = joiner->profile;
    const uint32_t id =
        map_intern(&joiner->node_ids, parent, function, (uint32_t)profile->nodes.count);
    if (id == profile->nodes.count)
        array_push(&profile->nodes, (struct node){parent, NO_ID, NO_ID, function,
                                                  .is_context = joiner->has_hooks[function]});
    return id;
}

/* The node at the end of a bridge that starts from a context, whose own node must exist. */
static uint32_t bridge_node(struct joiner *joiner, uint32_t context, uint32_t bridge)
{
    ARRAY(uint32_t) functions = {0};
    for (uint32_t id = bridge; id != NO_ID; id = joiner->bridges.steps.items[id].parent)
        array_push(&functions, joiner->bridges.steps.items[id].function);
    uint32_t node = context == NO_ID ? NO_ID : joiner->states.items[context].node;
    while (functions.count)
        node = child_node(joiner, node, functions.items[--functions.count]);
    array_free(&functions);
    return node;
}

static void add_context_nodes(struct joiner *joiner)
{
    for (size_t id = 0; id < joiner->states.count; id++) {
        struct context_state *state = &joiner->states.items[id];
        const struct step step = joiner->contexts.steps.items[id];
        state->node =
            child_node(joiner, bridge_node(joiner, step.parent, state->bridge), step.function);
    }
}

/* Each call belongs to one context, so call_seqs are the calls of a whole subtree. */
static void add_counts(struct profile *profile)
{
    struct node *nodes = profile->nodes.items;
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        nodes[profile->frames.items[context->frame].node].calls += context->calls;
    }
    for (size_t id = profile->nodes.count; id-- > 0;) {
        nodes[id].call_seqs += nodes[id].calls;
        if (nodes[id].parent != NO_ID)
            nodes[nodes[id].parent].call_seqs += nodes[id].call_seqs;
    }
}

void add_nodes(struct profile *profile)
{
    struct joiner joiner = {profile, .has_hooks = allocate(profile->functions.count, sizeof(bool))};
    if (profile->contexts.count) {
        joiner.places = allocate(profile->frames.count, sizeof *joiner.places);
        array_reserve(&joiner.contexts.steps, profile->frames.count + 1);
        survey(&joiner);
        place_frames(&joiner);
        add_context_nodes(&joiner);
    }
    for (size_t id = 0; id < profile->frames.count; id++) {
        struct frame *frame = &profile->frames.items[id];
        const uint32_t parent =
            frame->parent == NO_ID ? NO_ID : profile->frames.items[frame->parent].node;
        frame->node = joiner.places ? bridge_node(&joiner, joiner.places[id].context,
                                                  joiner.places[id].bridge)
                                    : child_node(&joiner, parent, frame->function);
    }
    add_counts(profile);
    free(joiner.has_hooks);
    free(joiner.places);
    array_free(&joiner.states);
    array_free(&joiner.contexts.steps);
    array_free(&joiner.bridges.steps);
    map_free(&joiner.contexts.ids);
    map_free(&joiner.bridges.ids);
    map_free(&joiner.node_ids);
}
