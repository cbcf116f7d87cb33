/* The samples taken while a line's call was on the stack, each counted once for the line. */
#include "profile/source/line_rows.h"

struct stack_frame {
    uint32_t first_child, next_sibling;
    uint32_t row; /* The line that called it; NO_ID at the top of a stack. */
};

struct line_state {
    uint32_t open_calls;    /* How many times the walk is inside a call from the line. */
    uint64_t dearest_value; /* Of its `callee`. */
};

struct walk {
    struct line_rows *rows;
    struct stack_frame *frames;
    struct amount *totals; /* For each frame and event: its samples and its descendants'. */
    struct line_state *lines;
    struct map pair_ids;
    ARRAY(uint64_t) pair_values; /* For each line and callee, in the first event. */
};

static void link_frames(struct walk *walk)
{
    const struct profile *profile = walk->rows->costs->profile;
    const size_t events = profile->events.count;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        amount_add(&walk->totals[sample->frame * events + sample->event], sample->amount);
    }
    for (size_t id = 0; id < profile->frames.count; id++)
        walk->frames[id] = (struct stack_frame){NO_ID, NO_ID, NO_ID};
    for (size_t id = profile->frames.count; id--;) {
        const struct frame *frame = &profile->frames.items[id];
        if (frame->parent == NO_ID)
            continue;
        walk->frames[id].next_sibling = walk->frames[frame->parent].first_child;
        walk->frames[frame->parent].first_child = (uint32_t)id;
        uint64_t hits = 0;
        for (size_t event = 0; event < events; event++) {
            amount_add(&walk->totals[frame->parent * events + event],
                       walk->totals[id * events + event]);
            hits |=
                walk->totals[id * events + event].hits | walk->totals[id * events + event].value;
        }
        /* Where recursion was left out, the caller is not the parent frame's function. */
        const struct site *site = frame->site == NO_ID ? NULL : &profile->sites.items[frame->site];
        const uint32_t caller = site ? profile->arcs.items[site->arc].caller
                                     : profile->frames.items[frame->parent].function;
        if (hits && caller != NO_ID)
            walk->frames[id].row =
                line_row_of_call(walk->rows, caller, site ? site->location : NO_ID);
    }
}

static void note_callee(struct walk *walk, uint32_t row, uint32_t callee, uint64_t value)
{
    const uint32_t pair =
        map_intern(&walk->pair_ids, row, callee, (uint32_t)walk->pair_values.count);
    if (pair == walk->pair_values.count)
        array_push(&walk->pair_values, 0);
    walk->pair_values.items[pair] += value;
    struct line_cost *cost = &walk->rows->costs->rows.items[row];
    cost->other_callees |= cost->callee != NO_ID && cost->callee != callee;
    if (walk->pair_values.items[pair] >= walk->lines[row].dearest_value) {
        walk->lines[row].dearest_value = walk->pair_values.items[pair];
        cost->callee = callee;
    }
}

static void enter_frame(struct walk *walk, uint32_t id)
{
    struct line_costs *costs = walk->rows->costs;
    const uint32_t row = walk->frames[id].row;
    if (row == NO_ID)
        return;
    const size_t events = costs->profile->events.count;
    const struct amount *total = &walk->totals[id * events];
    const bool outermost = walk->lines[row].open_calls++ == 0;
    note_callee(walk, row, costs->profile->frames.items[id].function,
                outermost ? total[0].value : 0);
    struct amount *waiting = line_rows_amounts(walk->rows, &costs->rows.items[row].waiting);
    for (size_t event = 0; outermost && event < events; event++)
        amount_add(&waiting[event], total[event]);
}

/* Leaves frames until one has a sibling, and returns that; NO_ID after the root. */
static uint32_t leave_frames(struct walk *walk, uint32_t id)
{
    for (; id != NO_ID; id = walk->rows->costs->profile->frames.items[id].parent) {
        if (walk->frames[id].row != NO_ID)
            walk->lines[walk->frames[id].row].open_calls--;
        if (walk->frames[id].next_sibling != NO_ID)
            return walk->frames[id].next_sibling;
    }
    return NO_ID;
}

void add_waiting(struct line_rows *rows)
{
    const struct profile *profile = rows->costs->profile;
    struct walk walk = {
        .rows = rows,
        .frames = allocate(profile->frames.count, sizeof *walk.frames),
        .totals = allocate(profile->frames.count * profile->events.count, sizeof *walk.totals),
    };
    link_frames(&walk);
    walk.lines = allocate(rows->costs->rows.count, sizeof *walk.lines);
    for (uint32_t root = 0; root < profile->frames.count; root++) {
        if (profile->frames.items[root].parent != NO_ID)
            continue;
        for (uint32_t id = root; id != NO_ID;) {
            enter_frame(&walk, id);
            const uint32_t child = walk.frames[id].first_child;
            id = child != NO_ID ? child : leave_frames(&walk, id);
        }
    }
    free(walk.frames);
    free(walk.totals);
    free(walk.lines);
    map_free(&walk.pair_ids);
    array_free(&walk.pair_values);
}
