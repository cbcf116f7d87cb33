/* builder.c: the builder's life, and the call graph and stacks that it gathers. */
#include "base/prefetch.h"
#include "profile/builder/builder_state.h"

#include <string.h>

/* Past this many samples, the threads of further inputs share rows. */
enum { SAMPLES_BY_THREAD_MAX = 1 << 14 };

struct builder *builder_new(const struct load_options *options, struct words programs)
{
    struct builder *builder = allocate(1, sizeof *builder);
    builder->profile = allocate(1, sizeof *builder->profile);
    builder->options = options;
    builder->programs = programs;
    builder->thread = NO_ID;
    return builder;
}

void builder_discard(struct builder *builder)
{
    struct map *const maps[] = {
        &builder->image_ids,     &builder->process_ids,    &builder->thread_ids,
        &builder->symbol_chains, &builder->code_functions, &builder->ordinals,
        &builder->location_ids,  &builder->inlining_ids,   &builder->arc_ids,
        &builder->site_ids,      &builder->frame_ids,      &builder->sample_places,
        &builder->sample_ids,    &builder->fact_keys,      &builder->fact_ids,
        &builder->part_ids,      &builder->images_by_file, &builder->copy_ids,
        &builder->inlining_keys,
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    for (size_t i = 0; i < builder->images.count; i++)
        free(builder->images.items[i].problem);
    array_free(&builder->images);
    array_free(&builder->functions);
    array_free(&builder->copies);
    array_free(&builder->arcs);
    array_free(&builder->overheads);
    array_free(&builder->line_was_sought);
    string_pool_free(&builder->keys);
    profile_free(builder->profile);
    free(builder);
}

const struct load_options *builder_options(const struct builder *builder)
{
    return builder->options;
}

struct profile *builder_profile(struct builder *builder)
{
    return builder->profile;
}

const char *builder_text(struct builder *builder, const char *text)
{
    return string_intern(&builder->profile->strings, text);
}

void builder_begin_input(struct builder *builder, const char *path)
{
    struct profile *profile = builder->profile;
    array_push(&profile->inputs, builder_text(builder, path));
    builder->summed_inputs++;
    builder->threads_share =
        !builder->options->keep_tids && profile->samples.count > SAMPLES_BY_THREAD_MAX;
    builder->thread = NO_ID;
}

static uint32_t find_site(const struct builder *builder, uint32_t arc, uint32_t location)
{
    const uint32_t first = builder->arcs.items[arc].first_site;
    return builder->profile->sites.items[first].location == location
               ? first
               : map_get(&builder->site_ids, arc, location);
}

uint32_t builder_site(struct builder *builder, uint32_t caller, uint32_t callee, uint32_t location)
{
    struct profile *profile = builder->profile;
    if (!builder->options->site_lines)
        location = NO_ID; /* For every kind of input alike, or --since would not find its sites. */
    const uint32_t fresh = (uint32_t)profile->sites.count;
    const uint32_t arc =
        map_intern(&builder->arc_ids, caller, callee, (uint32_t)profile->arcs.count);
    if (arc == profile->arcs.count) {
        array_push(&profile->arcs, (struct arc){.caller = caller, .callee = callee});
        array_push(&builder->arcs, (struct arc_state){.first_site = fresh});
    } else {
        const uint32_t site = find_site(builder, arc, location);
        if (site != NO_ID)
            return site;
        map_intern(&builder->site_ids, arc, location, fresh);
    }
    builder->arcs.items[arc].sites++;
    array_push(&profile->sites, (struct site){.arc = arc, .location = location});
    return fresh;
}

void builder_prefetch_arc(const struct builder *builder, uint32_t caller, uint32_t callee)
{
    const struct function *function = &builder->profile->functions.items[callee];
    map_prefetch(&builder->arc_ids, caller, callee);
    prefetch(&function->calls_known);
    prefetch(&function->first_seq);
}

uint32_t builder_sampled_site(struct builder *builder, uint32_t caller, uint32_t callee,
                              uint32_t location)
{
    const struct profile *profile = builder->profile;
    if (!profile->functions.items[callee].seqs_known)
        return builder_site(builder, caller, callee, location);
    const uint32_t arc = map_get(&builder->arc_ids, caller, callee);
    if (arc == NO_ID)
        return NO_ID;
    const uint32_t site = find_site(builder, arc, location);
    if (site != NO_ID)
        return site;
    const struct arc_state state = builder->arcs.items[arc];
    return state.sites == 1 ? state.first_site : builder_site(builder, caller, callee, NO_ID);
}

static uint64_t earlier_seq(uint64_t first, uint64_t second)
{
    return first && (!second || first < second) ? first : second;
}

static void add_thread_calls(struct builder *builder, uint32_t site, struct counts counts)
{
    struct profile *profile = builder->profile;
    const uint32_t id = map_intern(&builder->part_ids, id_pair(builder->thread, site),
                                   counts.has_stack, (uint32_t)profile->thread_calls.count);
    if (id == profile->thread_calls.count)
        array_push(&profile->thread_calls,
                   (struct thread_calls){builder->thread, site, profile->sites.items[site].arc,
                                         .has_stack = counts.has_stack});
    struct thread_calls *part = &profile->thread_calls.items[id];
    part->calls += counts.calls;
    part->pair_seqs += counts.pair_seqs;
    part->callee_seqs += counts.callee_seqs;
    part->first_seq = earlier_seq(part->first_seq, counts.first_seq);
}

void builder_calls(struct builder *builder, uint32_t site, struct counts counts)
{
    struct profile *profile = builder->profile;
    struct arc *arc = &profile->arcs.items[profile->sites.items[site].arc];
    struct function *callee = &profile->functions.items[arc->callee];
    profile->sites.items[site].calls += counts.calls;

    /* One part without a stack spoils the sum. */
    arc->seqs_known = counts.has_stack && (arc->seqs_known || !arc->calls_known);
    arc->calls_known = true;
    arc->is_indirect |= counts.is_indirect;
    arc->calls += counts.calls;
    arc->call_seqs += counts.pair_seqs;
    arc->first_seq = earlier_seq(arc->first_seq, counts.first_seq);

    callee->seqs_known = counts.has_stack && (callee->seqs_known || !callee->calls_known);
    callee->calls_known = true;
    callee->calls += counts.calls;
    callee->call_seqs += counts.callee_seqs;
    callee->first_seq = earlier_seq(callee->first_seq, counts.first_seq);

    if (builder->options->calls_by_thread && builder->thread != NO_ID)
        add_thread_calls(builder, site, counts);
}

void builder_hooked(struct builder *builder, uint32_t function)
{
    struct function *hooked = &builder->profile->functions.items[function];
    hooked->seqs_known |= !hooked->calls_known;
    hooked->calls_known = true;
}

void builder_calls_inexact(struct builder *builder, uint32_t function)
{
    builder->profile->functions.items[function].calls_inexact = true;
}

void builder_forget_calls(struct builder *builder)
{
    builder->calls_forgotten = true;
}

uint32_t builder_frame(struct builder *builder, uint32_t parent, uint32_t function, uint32_t site)
{
    struct profile *profile = builder->profile;
    const uint32_t fresh = (uint32_t)profile->frames.count;
    const uint32_t frame = map_intern(&builder->frame_ids, id_pair(parent, function), site, fresh);
    if (frame == fresh)
        array_push(&profile->frames, (struct frame){parent, function, site, NO_ID, NO_ID});
    return frame;
}

void builder_indirect(struct builder *builder, uint32_t site)
{
    builder->profile->arcs.items[builder->profile->sites.items[site].arc].is_indirect = true;
}

uint32_t builder_frame_through(struct builder *builder, uint32_t parent, uint32_t function,
                               uint32_t site, uint32_t counted_site)
{
    struct profile *profile = builder->profile;
    const uint32_t plain = builder_frame(builder, parent, function, site);
    if (counted_site == NO_ID || counted_site == site)
        return plain;
    builder_indirect(builder, counted_site);
    /* No function has the id NO_ID, so these keys are apart from those of plain frames. */
    const uint32_t fresh = (uint32_t)profile->frames.count;
    const uint32_t frame =
        map_intern(&builder->frame_ids, id_pair(plain, NO_ID), counted_site, fresh);
    if (frame == fresh)
        array_push(&profile->frames, (struct frame){parent, function, site, NO_ID, counted_site});
    return frame;
}

struct amount sampled_amount(uint64_t hits, uint64_t value)
{
    /* Hits are a Poisson count, each standing for value / hits. */
    const double variance = hits ? (double)value * (double)value / (double)hits : 0;
    return (struct amount){value, hits, variance};
}

void builder_sample(struct builder *builder, const struct sample *sample)
{
    struct profile *profile = builder->profile;
    if (sample->event == NO_ID || (!sample->amount.hits && !sample->amount.value))
        return;
    const uint32_t place =
        map_intern(&builder->sample_places, id_pair(sample->frame, sample->location), 0,
                   (uint32_t)builder->sample_places.count);
    const uint32_t id = map_intern(&builder->sample_ids, id_pair(place, sample->thread),
                                   sample->event, (uint32_t)profile->samples.count);
    if (id == profile->samples.count)
        array_push(&profile->samples, *sample);
    else
        amount_add(&profile->samples.items[id].amount, sample->amount);
}

void builder_overhead(struct builder *builder, uint32_t thread, uint32_t event,
                      struct amount amount)
{
    if (event == NO_ID || (!amount.hits && !amount.value))
        return;
    const uint32_t id = map_intern(&builder->sample_ids, id_pair(NO_ID, thread), event,
                                   (uint32_t)builder->overheads.count);
    if (id == builder->overheads.count)
        array_push(&builder->overheads, (struct sample){thread, NO_ID, NO_ID, event, amount});
    else
        amount_add(&builder->overheads.items[id].amount, amount);
}
