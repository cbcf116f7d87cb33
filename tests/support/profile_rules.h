/* profile_rules.h: what views may assume of any profile, as code. */
#pragma once
#include "profile/profile.h"

#define RULE(condition)                                                                            \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return #condition;                                                                     \
    } while (0)

static inline bool id_or_none(uint32_t id, size_t count)
{
    return id == NO_ID || id < count;
}

static inline const char *broken_graph_rule(const struct profile *profile)
{
    uint64_t all_calls = 0;
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        uint64_t calls = 0;
        for (size_t i = 0; i < function->callers.count; i++) {
            const struct arc *arc =
                &profile->arcs.items[profile_list(profile, function->callers, i)];
            RULE(arc->callee == id);
            calls += arc->calls;
        }
        for (size_t i = 0; i < function->callees.count; i++)
            RULE(profile->arcs.items[profile_list(profile, function->callees, i)].caller == id);
        RULE(function->name && function->symbol &&
             id_or_none(function->image, profile->images.count));
        RULE(function->calls == calls);
        RULE(!function->seqs_known || function->call_seqs >= function->calls);
        all_calls += calls;
    }
    RULE(profile->summary.calls == all_calls);
    for (size_t id = 0; id < profile->arcs.count; id++) {
        const struct arc *arc = &profile->arcs.items[id];
        uint64_t calls = 0;
        for (size_t i = 0; i < arc->sites.count; i++) {
            const struct site *site = &profile->sites.items[profile_list(profile, arc->sites, i)];
            RULE(site->arc == id && id_or_none(site->location, profile->locations.count));
            calls += site->calls;
        }
        RULE(arc->sites.count && (!arc->calls_known || arc->calls == calls));
    }
    return NULL;
}

static inline const char *broken_stack_rule(const struct profile *profile)
{
    for (size_t id = 0; id < profile->frames.count; id++) {
        const struct frame *frame = &profile->frames.items[id];
        RULE(id_or_none(frame->parent, id) && id_or_none(frame->site, profile->sites.count));
        RULE(profile->nodes.items[frame->node].function == frame->function);
    }
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        RULE(sample->thread < profile->threads.count && sample->frame < profile->frames.count);
        RULE(sample->event < profile->events.count &&
             id_or_none(sample->location, profile->locations.count));
    }
    for (size_t id = 0; id < profile->threads.count; id++)
        RULE(profile->threads.items[id].process < profile->processes.count);
    return NULL;
}

static inline const char *broken_event_rule(const struct profile *profile, size_t event)
{
    const uint64_t whole =
        profile->events.items[event].total.value - profile->events.items[event].overhead.value;
    uint64_t selves = 0, roots = 0;
    for (size_t id = 0; id < profile->functions.count; id++) {
        const uint64_t self =
            profile_amount(profile, profile->functions.items[id].self, event).value;
        const uint64_t total =
            profile_amount(profile, profile->functions.items[id].total, event).value;
        RULE(self <= total && total <= whole);
        selves += self;
    }
    for (size_t id = 0; id < profile->arcs.count; id++) {
        const struct arc *arc = &profile->arcs.items[id];
        RULE(profile_amount(profile, arc->total, event).value <=
             profile_amount(profile, profile->functions.items[arc->callee].total, event).value);
    }
    for (uint32_t id = profile->first_root; id != NO_ID; id = profile->nodes.items[id].next_sibling)
        roots += profile_amount(profile, profile->nodes.items[id].total, event).value;
    RULE(selves == roots && selves <= whole);
    return NULL;
}

/* NULL if the profile keeps them all. */
static inline const char *broken_rule(const struct profile *profile)
{
    const char *rule = broken_graph_rule(profile);
    rule = rule ? rule : broken_stack_rule(profile);
    for (size_t event = 0; !rule && event < profile->events.count; event++)
        rule = broken_event_rule(profile, event);
    return rule;
}
