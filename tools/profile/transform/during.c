/* during.c: --during. The samples are made anew from the part of the timeline that is in range. */
#include "base/number_text.h"
#include "profile/heap_levels.h"
#include "profile/transform/copy.h"
#include "profile/transform/during_waits.h"
#include "profile/transform/transform.h"

static void narrow_clocks(struct profile *profile, struct time_range range)
{
    for (size_t i = 0; i < profile->processes.count; i++) {
        struct process *process = &profile->processes.items[i];
        const uint64_t start = process->timeline_ns, end = start + process->wall_ns;
        const uint64_t first = start > range.from ? start : range.from;
        const uint64_t from = first < range.to ? first : range.to;
        const uint64_t to = end < range.to ? end : range.to;
        process->start_ns += from - start;
        process->timeline_ns = from;
        process->wall_ns = to > from ? to - from : 0;
        process->flags &= ~(uint32_t)CPROF_PROCESS_PAUSED;
        process->cpu_ns = process->paused_cpu_ns = process->paused_ns = 0;
    }
    for (size_t i = 0; i < profile->threads.count; i++) {
        struct thread *thread = &profile->threads.items[i];
        thread->calls = thread->cpu_ns = 0;
        thread->calls_known = false;
    }
}

static void narrow_timeline(struct profile *profile, struct time_range range)
{
    const uint32_t cpu = profile_event(profile, "cpu");
    size_t kept = 0;
    for (size_t i = 0; i < profile->moments.count; i++) {
        const struct moment part = moment_part(&profile->moments.items[i], range);
        if (!part.value)
            continue;
        profile->moments.items[kept++] = part;
        if (part.event == cpu)
            profile->processes.items[profile->threads.items[part.thread].process].cpu_ns +=
                part.value;
    }
    profile->moments.count = kept;
}

static void copy_timed_events(struct copy *copy)
{
    for (size_t id = 0; id < copy->from->events.count; id++) {
        struct event *event = &copy->from->events.items[id];
        event->expected = 0;
        event->left_out = (struct amount){0};
        if (event->exact)
            event->unavailable = "it has no times, so --during cannot narrow it";
    }
    copy_events(copy);
}

static void add_moments(struct copy *copy)
{
    const struct profile *from = copy->from;
    bool *is_seen = allocate(from->frames.count, sizeof *is_seen);
    for (size_t i = 0; i < from->moments.count; i++) {
        struct moment moment = from->moments.items[i];
        for (uint32_t id = moment.frame; id != NO_ID && !is_seen[id];
             id = from->frames.items[id].parent) {
            const uint32_t function = from->frames.items[id].function;
            is_seen[id] = true;
            if (from->functions.items[function].seqs_known)
                builder_hooked(copy->builder, copy->functions[function]);
        }
        const struct sample sample = {
            copy->threads[moment.thread], copied(copy->frames, moment.frame),
            copied(copy->locations, moment.location), copy->events[moment.event],
            sampled_amount(moment.hits, moment.value)};
        if (sample.event == NO_ID)
            continue;
        if (sample.frame == NO_ID)
            builder_overhead(copy->builder, sample.thread, sample.event, sample.amount);
        else
            builder_sample(copy->builder, &sample);
        moment.thread = sample.thread;
        moment.event = sample.event;
        moment.frame = sample.frame;
        moment.location = sample.location;
        builder_fact(copy->builder, FACT_MOMENT, &moment);
    }
    free(is_seen);
}

static void note_range(struct profile *profile, struct time_range range, struct time_range whole)
{
    const struct number_text from = duration_text((double)range.from / NS_PER_SECOND);
    const struct number_text end = duration_text((double)whole.to / NS_PER_SECOND);
    const uint64_t resolution = timeline_resolution(profile);
    const uint32_t cpu = profile_event(profile, "cpu");
    if (!profile->moments.count)
        profile_note(profile, "during", "No samples are in that range. The last was at %s.",
                     end.text);
    else
        profile_note(profile, "during",
                     "Only the samples from %s to %s are shown, and the CPU time is theirs. Counts "
                     "have no times, and so are unknown.",
                     range.from ? from.text : "the start",
                     range.to < whole.to ? duration_text((double)range.to / NS_PER_SECOND).text
                                         : "the end");
    if (resolution)
        profile_note(profile, "timeline-thinned",
                     "The timeline was thinned to about one sample every %s. For more, %sraise "
                     "CPROF_TIMELINE_MB.",
                     duration_text((double)resolution / NS_PER_SECOND).text,
                     profile->processes.count > 1 ? "read one process's file, or " : "");
    const struct event *event = cpu == NO_ID ? NULL : &profile->events.items[cpu];
    if (event && event->unsampled > event->expected / 20 && event->unsampled / 3 > event->period)
        profile_note(profile, "during", "%s of the whole run's CPU time was not sampled.",
                     percent_text((double)event->unsampled / (double)event->expected).text);
}

struct profile *profile_during(struct profile *profile, struct time_range range,
                               const struct load_options *options, struct error *error)
{
    if (!require_timeline(profile, error)) {
        profile_free(profile);
        return NULL;
    }
    const struct time_range whole = timeline_range(profile);
    narrow_clocks(profile, range);
    narrow_timeline(profile, range);
    drop_later_heap_levels(profile, range.to);
    note_range(profile, range, whole);
    struct builder *builder = builder_new(options, (struct words){0});
    struct copy copy = copy_begin(builder, profile);
    copy_run(&copy);
    copy_timed_events(&copy);
    copy_stacks(&copy);
    builder_forget_calls(builder);
    add_moments(&copy);
    copy_waits_on_timeline(&copy);
    for (size_t i = 0; i < profile->heap_levels.count; i++)
        builder_fact(builder, FACT_HEAP_LEVEL, &profile->heap_levels.items[i]);
    copy_end(&copy);
    return builder_finish(builder, error);
}
