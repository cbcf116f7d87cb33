/* copy_stacks.c: the part of a copy that carries sites and frames, and adds those of inlined code.
 */
#include "profile/transform/copy_stacks.h"

/* Real code stays far below. */
enum { INLINE_DEPTH_MAX = 256 };

/* The inlinings between a function and a location in it that become frames, innermost first. */
struct chain {
    uint32_t items[INLINE_DEPTH_MAX];
    size_t count;
};

/* `host` is the builder's. With -finstrument-functions it may itself be inlined there. */
static void find_chain(const struct copy *copy, uint32_t host, uint32_t location,
                       struct chain *chain)
{
    const struct profile *from = copy->from;
    chain->count = 0;
    if (!copy->inlined_functions || location == NO_ID || host == NO_ID)
        return;
    const bool hooks_see_inlined = from->summary.hooks & CPROF_HOOKS_INSTRUMENT;
    for (uint32_t id = from->locations.items[location].inlining;
         id != NO_ID && chain->count < INLINE_DEPTH_MAX; id = from->inlinings.items[id].outer) {
        const uint32_t function = copy->inlined_functions[id];
        if (function == host)
            return;
        if (function == NO_ID)
            continue;
        /* The compiler moved this code past its function's hook, and the hooks decide. */
        if (hooks_see_inlined &&
            builder_profile(copy->builder)->functions.items[function].seqs_known) {
            chain->count = 0;
            return;
        }
        chain->items[chain->count++] = id;
    }
}

/* Of the call that was inlined. Any address in its code will do. */
static uint32_t call_location(const struct copy *copy, uint32_t inlining, uint32_t within)
{
    const struct inlining *inlined = &copy->from->inlinings.items[inlining];
    const struct location *code = &copy->from->locations.items[within];
    if (copy->inlined_calls[inlining] == NO_ID)
        copy->inlined_calls[inlining] = builder_known_location(
            copy->builder, &(struct location){code->address, inlined->call_file, inlined->call_line,
                                              copy->images[code->image],
                                              copied(copy->inlinings, inlined->outer), true});
    return copy->inlined_calls[inlining];
}

uint32_t copied_frame_at(const struct copy *copy, uint32_t frame, uint32_t location)
{
    if (frame == NO_ID)
        return NO_ID;
    uint32_t caller = copy->functions[copy->from->frames.items[frame].function];
    struct chain chain;
    find_chain(copy, caller, location, &chain);
    uint32_t top = copy->frames[frame];
    while (chain.count) {
        const uint32_t inlining = chain.items[--chain.count];
        const uint32_t callee = copy->inlined_functions[inlining];
        top = builder_frame(
            copy->builder, top, callee,
            builder_site(copy->builder, caller, callee, call_location(copy, inlining, location)));
        caller = callee;
    }
    return top;
}

/* With `as_inlined`, a call that inlined code made is that code's. */
static uint32_t add_site(const struct copy *copy, uint32_t id, bool as_inlined)
{
    const struct site *site = &copy->from->sites.items[id];
    const struct arc *arc = &copy->from->arcs.items[site->arc];
    const uint32_t host = copied(copy->functions, arc->caller);
    struct chain chain;
    find_chain(copy, host, as_inlined ? site->location : NO_ID, &chain);
    return builder_site(copy->builder, chain.count ? copy->inlined_functions[chain.items[0]] : host,
                        copy->functions[arc->callee], copied(copy->locations, site->location));
}

/* The site at which hooks would have counted a call of `callee` by a frame without them. */
static uint32_t site_from_afar(const struct copy *copy, uint32_t frame, uint32_t callee)
{
    const struct profile *sum = builder_profile(copy->builder);
    const struct function *functions = sum->functions.items;
    const struct frame *frames = sum->frames.items;
    if (!functions[callee].seqs_known || frame == NO_ID ||
        functions[frames[frame].function].seqs_known)
        return NO_ID;
    while (frame != NO_ID && !functions[frames[frame].function].seqs_known)
        frame = frames[frame].parent;
    return builder_sampled_site(copy->builder, frame == NO_ID ? NO_ID : frames[frame].function,
                                callee, NO_ID);
}

static uint32_t add_frame(const struct copy *copy, const struct frame *frame)
{
    const struct profile *from = copy->from;
    uint32_t parent = copied(copy->frames, frame->parent), site = copied(copy->sites, frame->site);
    uint32_t counted_site = copied(copy->sites, frame->counted_site);
    if (copy->inlined_functions && frame->site != NO_ID && frame->parent != NO_ID) {
        const struct site *call = &from->sites.items[frame->site];
        /* Where recursion was left out, the call was not made by the parent. */
        if (from->arcs.items[call->arc].caller == from->frames.items[frame->parent].function)
            parent = copied_frame_at(copy, frame->parent, call->location);
        counted_site = counted_site == NO_ID ? site : counted_site;
        site = add_site(copy, frame->site, true);
    }
    if (copy->joins_counts)
        counted_site = site_from_afar(copy, parent, copy->functions[frame->function]);
    return builder_frame_through(copy->builder, parent, copy->functions[frame->function], site,
                                 counted_site);
}

void copy_stacks(struct copy *copy)
{
    const struct profile *from = copy->from;
    /* An arc's call_seqs cannot be split by site, so it stays whole and becomes indirect. */
    for (uint32_t id = 0; id < from->sites.count; id++)
        copy->sites[id] =
            add_site(copy, id, !from->arcs.items[from->sites.items[id].arc].seqs_known);
    for (size_t id = 0; id < from->frames.count; id++)
        copy->frames[id] = add_frame(copy, &from->frames.items[id]);
}
