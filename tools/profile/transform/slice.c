/* slice.c: --thread and --events. */
#include "profile/builder/events.h"
#include "profile/transform/copy.h"
#include "profile/transform/transform.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

struct event_order {
    uint32_t types[PROFILE_EVENTS_MAX];
    size_t count;
};

/* Recorded or missing; NULL if the run did not ask for it. */
static const struct event *event_of_type(const struct profile *profile, uint32_t type)
{
    const uint32_t id = profile_event(profile, event_types[type].name);
    for (size_t i = 0; i < profile->missing_events.count; i++)
        if (!strcmp(profile->missing_events.items[i].name, event_types[type].name))
            return &profile->missing_events.items[i];
    return id == NO_ID ? NULL : &profile->events.items[id];
}

static bool can_have(const struct profile *profile, uint32_t type)
{
    return event_of_type(profile, type) ||
           (event_types[type].from_contexts && profile->contexts.count);
}

static void order_add(struct event_order *order, uint32_t type)
{
    for (size_t i = 0; i < order->count; i++)
        if (order->types[i] == type)
            return;
    order->types[order->count++] = type;
}

static bool choose_word(const struct profile *profile, struct event_order *order, const char *word,
                        size_t length, struct error *error)
{
    bool found = false;
    char present[256] = "";
    for (uint32_t type = 0; type < PROFILE_EVENTS_MAX; type++) {
        if (!can_have(profile, type) && event_types[type].from_contexts &&
            event_is_named(type, word, length))
            return fail(error,
                        "%s: --event %s needs calling contexts; run a program that has hooks with "
                        "CPROF_CONTEXTS=1, or under cprof-run --contexts",
                        profile->inputs.items[0], event_types[type].name);
        if (!can_have(profile, type))
            continue;
        const size_t used = strlen(present);
        snprintf(present + used, sizeof present - used, "%s%s", used ? ", " : "",
                 event_types[type].name);
        if (event_is_named(type, word, length)) {
            order_add(order, type);
            found = true;
        }
    }
    return found ||
           fail(error,
                "%s: no event \"%.*s\" was recorded; it has: %s. CPROF_EVENTS chooses what a run "
                "records",
                profile->inputs.items[0], (int)length, word, *present ? present : "none");
}

static bool choose_events(const struct profile *profile, const struct slice *slice,
                          struct event_order *order, struct error *error)
{
    for (size_t i = 0; i < slice->events.count; i++) {
        const char *word = slice->events.items[i];
        while (*(word += strspn(word, EVENT_SEPARATORS))) {
            const size_t length = strcspn(word, EVENT_SEPARATORS);
            if (!choose_word(profile, order, word, length, error))
                return false;
            word += length;
        }
    }
    for (uint32_t type = 0; !slice->events.count && type < PROFILE_EVENTS_MAX; type++) {
        if (slice->events_of ? can_have(profile, type) &&
                                   profile_event(slice->events_of, event_types[type].name) != NO_ID
                             : event_of_type(profile, type) != NULL)
            order_add(order, type);
    }
    return true;
}

static bool keeps_all_events(const struct profile *profile, const struct event_order *order)
{
    size_t column = 0;
    for (size_t i = 0; i < order->count; i++) {
        const struct event *event = event_of_type(profile, order->types[i]);
        if (!event || (!event->unavailable && event != &profile->events.items[column++]))
            return false;
    }
    return order->count == profile->events.count + profile->missing_events.count;
}

/* Each call is an exact sample in its context, so totals are call_seqs. */
static void add_calls_as_event(struct copy *copy, const char *name)
{
    const struct profile *from = copy->from;
    const uint32_t event = builder_event(copy->builder, name, 0, NULL);
    uint32_t *frames = none_of(from->frames.count); /* With sites, so that arcs have totals. */
    for (size_t id = 0; id < from->frames.count; id++) {
        const struct frame *frame = &from->frames.items[id];
        const uint32_t callee = copy->functions[frame->function];
        const uint32_t caller = frame->parent == NO_ID
                                    ? NO_ID
                                    : copy->functions[from->frames.items[frame->parent].function];
        frames[id] = builder_frame(copy->builder, copied(frames, frame->parent), callee,
                                   builder_sampled_site(copy->builder, caller, callee, NO_ID));
    }
    for (size_t i = 0; i < from->contexts.count; i++) {
        const struct context *context = &from->contexts.items[i];
        const struct sample sample = {copy->threads[context->thread],
                                      frames[context->frame],
                                      NO_ID,
                                      event,
                                      {context->calls, context->calls, 0}};
        if (sample.thread == NO_ID)
            builder_left_out(copy->builder, event, sample.amount);
        else
            builder_sample(copy->builder, &sample);
    }
    free(frames);
}

static bool thread_matches(const struct thread *thread, struct words globs)
{
    char tid[16];
    snprintf(tid, sizeof tid, "%" PRIu32, thread->tid);
    for (size_t i = 0; i < globs.count; i++)
        if (!strcmp(globs.items[i], thread->name) || !fnmatch(globs.items[i], thread->name, 0) ||
            (thread->tid && !fnmatch(globs.items[i], tid, 0)))
            return true;
    return !globs.count;
}

static bool splits_a_pool(const struct copy *copy)
{
    for (size_t i = 0; i < copy->from->pooled_threads.count; i++) {
        const struct pooled_thread *pooled = &copy->from->pooled_threads.items[i];
        if ((copy->threads[pooled->thread] == NO_ID) != (copy->threads[pooled->pool] == NO_ID))
            return true;
    }
    return false;
}

/* The functions still keep their totals. */
static void forget_calls(struct copy *copy)
{
    builder_forget_calls(copy->builder);
    copy->from->blocks.count = 0;
    profile_note(
        builder_profile(copy->builder), "calls-not-by-thread",
        "Functions' calls are known only for more threads together than were chosen. A "
        "merged profile sums all its threads: use --thread on the original ones. A process "
        "sums the threads that it starts once finished ones have left 8 MB.");
}

struct profile *profile_slice(struct profile *profile, const struct slice *slice,
                              const struct load_options *options, struct error *error)
{
    struct event_order order = {0};
    if (!choose_events(profile, slice, &order, error)) {
        profile_free(profile);
        return NULL;
    }
    if (!slice->threads.count && keeps_all_events(profile, &order))
        return profile;
    struct builder *builder = builder_new(options, (struct words){0});
    struct copy copy = copy_begin(builder, profile);
    copy_processes(&copy);
    for (uint32_t id = 0; id < profile->threads.count; id++)
        if (thread_matches(&profile->threads.items[id], slice->threads))
            copy_thread(&copy, id);
    if (splits_a_pool(&copy))
        forget_calls(&copy);
    copy_stacks(&copy);
    copy_counts(&copy);
    for (size_t i = 0; i < order.count; i++) {
        const struct event *event = event_of_type(profile, order.types[i]);
        if (event)
            copy_event(&copy, event);
        else
            add_calls_as_event(&copy, event_types[order.types[i]].name);
    }
    copy_samples(&copy);
    copy_end(&copy);
    struct profile *part = builder_finish(builder, error);
    if (part && slice->threads.count && !part->threads.count)
        profile_note(part, "no-thread", "No thread matches \"%s\"; --threads lists them.",
                     slice->threads.items[0]);
    return part;
}
