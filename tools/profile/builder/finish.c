/* finish.c: turns what the builder gathered into a checked profile. */
#include "profile/builder/builder_state.h"
#include "profile/shortfalls.h"
#include "profile/timeline.h"

/* No real sum reaches 2^63. One that does is damage, or a later snapshot taken from an earlier. */
static bool add_checked(uint64_t *sum, uint64_t more)
{
    *sum += more;
    return more <= INT64_MAX && *sum <= INT64_MAX;
}

static bool add_sample(const struct profile *profile, const struct sample *sample, uint64_t *hits,
                       uint64_t *values)
{
    const uint64_t value = sample->amount.value;
    const bool shrank = profile->events.items[sample->event].is_level && value > INT64_MAX;
    return add_checked(hits, sample->amount.hits) &&
           add_checked(&values[sample->event], shrank ? 0 - value : value);
}

static bool sums_are_sound(const struct builder *builder)
{
    const struct profile *profile = builder->profile;
    uint64_t calls = 0, in_contexts = 0, hits = 0, values[PROFILE_EVENTS_MAX] = {0};
    bool sound = true;
    for (size_t i = 0; i < profile->sites.count; i++)
        sound &= add_checked(&calls, profile->sites.items[i].calls);
    for (size_t i = 0; i < profile->samples.count; i++)
        sound &= add_sample(profile, &profile->samples.items[i], &hits, values);
    for (size_t i = 0; i < profile->contexts.count; i++)
        sound &= add_checked(&in_contexts, profile->contexts.items[i].calls);
    for (size_t i = 0; i < builder->overheads.count; i++)
        sound &= add_sample(profile, &builder->overheads.items[i], &hits, values);
    return sound;
}

/* A live file is read while it changes, so call_seqs may lag behind calls. */
static uint64_t settled_seqs(bool known, uint64_t call_seqs, uint64_t calls)
{
    if (!known)
        return 0;
    return call_seqs < calls || call_seqs > INT64_MAX ? calls : call_seqs;
}

static void settle_function(const struct builder *builder, struct function *function)
{
    const struct summary *summary = &builder->profile->summary;
    function->total_known =
        summary->stacks_are_whole || (function->seqs_known && !summary->time_is_borrowed);
    if (builder->calls_forgotten) {
        function->calls_known = function->seqs_known = false;
        function->calls = function->first_seq = 0;
    }
    function->call_seqs = settled_seqs(function->seqs_known, function->call_seqs, function->calls);
}

static void settle_arc(const struct builder *builder, struct arc *arc)
{
    const struct summary *summary = &builder->profile->summary;
    /* An arc into code without hooks is measured by the stacks that its caller keeps. */
    const bool measured =
        arc->seqs_known || (arc->total.row && !(summary->hooks & CPROF_HOOKS_PG_LEAN));
    arc->total_known = summary->stacks_are_whole || (measured && !summary->time_is_borrowed);
    if (builder->calls_forgotten) {
        arc->calls_known = arc->seqs_known = false;
        arc->calls = arc->first_seq = 0;
    }
    arc->call_seqs = settled_seqs(arc->seqs_known, arc->call_seqs, arc->calls);
}

static bool is_unwound(const struct process *process)
{
    return process->flags & CPROF_PROCESS_UNWOUND;
}

/* In every process that gave samples. */
static bool stacks_are_whole(const struct profile *profile)
{
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.items[i];
        if (thread->self.row && !is_unwound(&profile->processes.items[thread->process]))
            return false;
    }
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        if (is_unwound(process) && process->lends_time == profile->summary.time_is_borrowed)
            return true;
    }
    return false;
}

static void settle_figures(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct summary *summary = &profile->summary;
    summary->stacks_are_whole = stacks_are_whole(profile);
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        struct function *function = &profile->functions.items[id];
        settle_function(builder, function);
        summary->calls += function->calls;
        summary->inexact_functions += calls_are_lower_bound(function);
        summary->calls_known |= function->calls_known;
        summary->seqs_known |= function->seqs_known;
        summary->totals_known |= function->total_known;
    }
    mark_shared_names(profile);
    summary->calls_known |= summary->hooks & HOOKS_THAT_COUNT && !builder->calls_forgotten;
    for (size_t id = 0; id < profile->arcs.count; id++)
        settle_arc(builder, &profile->arcs.items[id]);
}

static void derive(struct builder *builder)
{
    struct profile *profile = builder->profile;
    settle_events(builder);
    settle_shortfalls(profile);
    summarize_runs(profile);
    settle_timeline(profile);
    if (builder->options->uncalled)
        add_uncalled_functions(builder);
    /* The largest tables go before more are made. */
    map_free(&builder->site_ids);
    map_free(&builder->arc_ids);
    map_free(&builder->location_ids);
    drop_unused(builder);
    list_function_images(builder);
    find_folded_functions(builder);
    list_sites_and_arcs(profile);
    sum_samples(builder);
    settle_figures(builder);
    explain_images(builder);
    explain_borrowing(profile);
    explain_counts(profile);
    explain_profile(profile);
}

struct profile *builder_finish(struct builder *builder, struct error *error)
{
    struct profile *profile = builder->profile;
    if (sums_are_sound(builder) && settle_facts(profile)) {
        derive(builder);
        builder->profile = NULL;
    } else {
        fail(error, "%s%s: damaged, with counts that no run could reach; run the program again",
             profile->inputs.items[0], profile->inputs.count > 1 ? " or a profile after it" : "");
        profile = NULL;
    }
    builder_discard(builder);
    return profile;
}
