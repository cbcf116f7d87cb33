#include "profile/builder/explain_latency.h"

#include <stdlib.h>

#include "base/output.h"

enum { NAMES_SHOWN = 8 };

struct name_text {
    struct output text;
    size_t count;
};

static void add_name(struct name_text *names, const char *name)
{
    if (names->count++ < NAMES_SHOWN)
        put_format(&names->text, "%s%.100s", names->count > 1 ? ", " : "", name);
}

static const char *all_names(struct name_text *names)
{
    if (names->count > NAMES_SHOWN)
        put_format(&names->text, " and %zu more", names->count - NAMES_SHOWN);
    return output_text(&names->text);
}

/* A note for each reason. There are only a few. */
static void explain_refusals(struct profile *profile)
{
    const struct latency_choice *choices = profile->latency_choices.items;
    struct map reasons = {0};
    for (uint32_t first = 0; first < profile->latency_choices.count; first++) {
        const char *reason = choices[first].refusal;
        if (!reason || reasons.count == 2 * (size_t)NAMES_SHOWN ||
            map_intern(&reasons, (uintptr_t)reason, 0, first) != first)
            continue;
        struct name_text names = {0};
        for (size_t i = first; i < profile->latency_choices.count; i++)
            if (choices[i].refusal == reason && choices[i].name)
                add_name(&names, choices[i].name);
        profile_note(profile, "latency-untimed", "Calls of %s could not be timed: %s.",
                     all_names(&names), reason);
        output_free(&names.text);
    }
    map_free(&reasons);
}

/* Or else the calls that were not seen to return would pass for ones that never did. */
static void explain_missed_returns(struct profile *profile)
{
    const struct function *functions = profile->functions.items;
    const struct latency_choice *choices = profile->latency_choices.items;
    const size_t count = profile->latency_choices.count;
    struct map by_name = {0};
    for (uint32_t id = 0; id < count; id++)
        if (choices[id].name && choices[id].flags & CHOICE_MAY_MISS_RETURNS)
            map_intern(&by_name, (uintptr_t)choices[id].name, 0, id);
    uint64_t *open_calls = allocate(count, sizeof *open_calls);
    for (size_t i = 0; i < profile->latency_sums.count; i++) {
        const struct latency_sum *sum = &profile->latency_sums.items[i];
        const uint32_t id = map_get(&by_name, (uintptr_t)functions[sum->function].name, 0);
        if (id != NO_ID)
            open_calls[id] += sum->entered;
    }
    for (size_t i = 0; i < profile->latency_buckets.count; i++) {
        const struct latency_bucket *bucket = &profile->latency_buckets.items[i];
        const uint32_t id = map_get(&by_name, (uintptr_t)functions[bucket->function].name, 0);
        if (id != NO_ID)
            open_calls[id] -= bucket->calls < open_calls[id] ? bucket->calls : open_calls[id];
    }
    struct name_text names = {0};
    for (size_t id = 0; id < count; id++)
        if (open_calls[id])
            add_name(&names, choices[id].name);
    if (names.count)
        profile_note(profile, "latency-tail-calls",
                     "Calls of %s that are shown as not having returned may have done so by a tail "
                     "call, whose end is not seen after a call from another file or through a "
                     "pointer. Time the caller, or build with -fno-optimize-sibling-calls.",
                     all_names(&names));
    output_free(&names.text);
    free(open_calls);
    map_free(&by_name);
}

void explain_latency(struct profile *profile)
{
    struct map called = {0};
    for (size_t i = 0; i < profile->latency_sums.count; i++)
        map_intern(
            &called,
            (uintptr_t)profile->functions.items[profile->latency_sums.items[i].function].name, 0,
            0);
    struct name_text unmatched = {0}, idle = {0};
    for (size_t i = 0; i < profile->latency_choices.count; i++) {
        const struct latency_choice *choice = &profile->latency_choices.items[i];
        if (!choice->name || choice->refusal)
            continue;
        if (choice->is_glob && !(choice->flags & CHOICE_HAS_MATCHED))
            add_name(&unmatched, choice->name);
        if (!choice->is_glob && map_get(&called, (uintptr_t)choice->name, 0) == NO_ID)
            add_name(&idle, choice->name);
    }
    if (unmatched.count)
        profile_note(profile, "latency-unmatched",
                     "No function to time matches %s. A glob matches whole names, and a function "
                     "that is always inlined, or whose symbol was stripped, has none.",
                     all_names(&unmatched));
    explain_refusals(profile);
    explain_missed_returns(profile);
    if (idle.count)
        profile_note(profile, "latency-uncalled",
                     "No call of %s was timed: there was none, %sor the compiler inlined them.",
                     all_names(&idle),
                     profile_has_note(profile, "sandboxed") ? "the sandbox hid the clock, " : "");
    output_free(&unmatched.text);
    output_free(&idle.text);
    map_free(&called);
}
