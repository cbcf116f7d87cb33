#include "profile/analysis/diff.h"

#include "base/path.h"
#include "base/square_root.h"

#include <string.h>

/* So that a symbol shared by very many functions costs no more than linear time. */
enum { NAMESAKES_MAX = 1024 };

/* The base's functions by symbol, as chains. */
struct namesakes {
    struct map first; /* By the symbol's copy in the newer profile. */
    uint32_t *next;
    bool *taken;
};

static const char *image_path(const struct profile *profile, const struct function *function)
{
    return function->image == NO_ID ? "" : profile->images.items[function->image].path;
}

static const char *image_build(const struct profile *profile, const struct function *function)
{
    return function->image == NO_ID ? "" : profile->images.items[function->image].build_id;
}

/* 0 if they cannot be one function. Paths only choose among namesakes. */
static size_t likeness(const struct profile *profile, const struct function *now,
                       const struct function *before)
{
    const struct profile *base = profile->base;
    const bool have_units = now->unit && before->unit && *now->unit && *before->unit;
    if (have_units && strcmp(now->unit, before->unit) != 0)
        return 0;
    if (!now->has_symbol && now->address &&
        strcmp(image_build(profile, now), image_build(base, before)) != 0)
        return 0;
    size_t score =
        (now->ordinal == before->ordinal ? 2U : 1U) + (!now->unit == !before->unit ? 1U << 24 : 0);
    if (now->file && before->file)
        score += shared_path_suffix(now->file, before->file) << 8;
    return score + 2 * shared_path_suffix(last_component(image_path(profile, now)),
                                          last_component(image_path(base, before)));
}

static uint32_t best_in_base(const struct profile *profile, const struct namesakes *namesakes,
                             const struct function *function, size_t *best_score)
{
    uint32_t best = NO_ID;
    uint32_t id = map_get(&namesakes->first, (uintptr_t)function->symbol, 0);
    *best_score = 0;
    for (size_t seen = 0; id != NO_ID && seen < NAMESAKES_MAX; id = namesakes->next[id], seen++) {
        const size_t score = namesakes->taken[id]
                                 ? 0
                                 : likeness(profile, function, &profile->base->functions.items[id]);
        if (score > *best_score) {
            best = id;
            *best_score = score;
        }
    }
    return best;
}

struct suitor {
    size_t score;
    uint32_t function;
};

static int compare_suitors(const void *left, const void *right)
{
    const struct suitor *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->function, b->function);
}

/* The closest matches choose first, so that a new namesake cannot take an old function's base. */
static void match_functions(struct profile *profile, const struct namesakes *namesakes)
{
    ARRAY(struct suitor) suitors = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        struct suitor suitor = {.function = id};
        best_in_base(profile, namesakes, &profile->functions.items[id], &suitor.score);
        array_push(&suitors, suitor);
    }
    array_sort(&suitors, compare_suitors);
    for (size_t i = 0; i < suitors.count; i++) {
        struct function *function = &profile->functions.items[suitors.items[i].function];
        function->base = best_in_base(profile, namesakes, function, &suitors.items[i].score);
        if (function->base != NO_ID)
            namesakes->taken[function->base] = true;
    }
    array_free(&suitors);
}

static void add_vanished(struct profile *profile, uint32_t id)
{
    const struct function *before = &profile->base->functions.items[id];
    struct string_pool *strings = &profile->strings;
    const struct function function = {
        .name = string_intern(strings, before->name),
        .symbol = string_intern(strings, before->symbol),
        .file = string_intern(strings, before->file),
        .unit = string_intern(strings, before->unit),
        .line = before->line,
        .ordinal = before->ordinal,
        .image = NO_ID,
        .has_symbol = before->has_symbol,
        .shares_name = before->shares_name,
        .calls_known = before->calls_known && profile->summary.calls_known,
        .seqs_known = before->seqs_known && profile->summary.seqs_known,
        .total_known = before->total_known && profile->summary.totals_known,
        .vanished = true,
        .base = id,
    };
    array_push(&profile->functions, function);
}

static void take_notes(struct profile *profile)
{
    const struct profile *base = profile->base;
    for (size_t i = 0; i < base->notes.count; i++)
        profile_note(profile, base->notes.items[i].code, "In the base: %s",
                     base->notes.items[i].message);
    if (base->summary.hooks != profile->summary.hooks)
        profile_note(profile, "hooks-differ",
                     "The two profiles were made with different hooks, so counts may differ for "
                     "that reason alone.");
    for (size_t i = 0; i < base->inputs.count; i++)
        array_push(&profile->inputs, string_intern(&profile->strings, base->inputs.items[i]));
}

void profile_set_base(struct profile *profile, struct profile *base)
{
    const size_t count = base->functions.count;
    struct namesakes namesakes = {.next = allocate(count, sizeof(uint32_t)),
                                  .taken = allocate(count, sizeof(bool))};
    profile->base = base;
    for (uint32_t id = 0; id < count; id++) {
        const char *symbol = string_intern(&profile->strings, base->functions.items[id].symbol);
        const uint32_t first = map_intern(&namesakes.first, (uintptr_t)symbol, 0, id);
        namesakes.next[id] = first == id ? NO_ID : namesakes.next[first];
        if (first != id)
            namesakes.next[first] = id;
    }
    match_functions(profile, &namesakes);
    for (uint32_t id = 0; id < count; id++)
        if (!namesakes.taken[id])
            add_vanished(profile, id);
    mark_shared_names(profile);
    for (size_t id = 0; id < profile->events.count; id++)
        profile->events.items[id].base = profile_event(base, profile->events.items[id].name);
    take_notes(profile);
    map_free(&namesakes.first);
    free(namesakes.next);
    free(namesakes.taken);
}

static struct change sampled_change(const struct profile *profile, size_t id, struct amount now,
                                    struct amount before)
{
    const struct event *event = &profile->events.items[id];
    const struct event *base_event = &profile->base->events.items[event->base];
    struct change change = {.known = true,
                            .before = event_value(event, before.value),
                            .now = event_value(event, now.value)};
    change.delta = change.now - change.before;
    /* No samples is no proof of no time: that side is as unsure as one sample. */
    const double now_variance =
        now.hits ? now.variance : (double)event->period * (double)event->period;
    const double before_variance =
        before.hits ? before.variance : (double)base_event->period * (double)base_event->period;
    change.error =
        now.hits || before.hits ? square_root(now_variance + before_variance) * event->scale : 0;
    change.significant = change.delta > 2 * change.error || change.delta < -2 * change.error;
    return change;
}

/* With sampling off on either side, there is nothing to compare. */
static bool is_comparable(const struct profile *profile, size_t id)
{
    const struct event *event = &profile->events.items[id];
    return profile->base && event->base != NO_ID &&
           (event->exact || (event->period && profile->base->events.items[event->base].period));
}

static struct function base_function(const struct profile *profile, uint32_t id)
{
    const struct function *function = &profile->functions.items[id];
    if (!profile->base)
        return (struct function){0};
    if (function->base != NO_ID)
        return profile->base->functions.items[function->base];
    const struct summary *summary = &profile->base->summary;
    return (struct function){.calls_known = summary->calls_known,
                             .seqs_known = summary->seqs_known,
                             .total_known = summary->totals_known};
}

struct change diff_amounts(const struct profile *profile, size_t event, struct amount now,
                           struct amount before)
{
    return is_comparable(profile, event) ? sampled_change(profile, event, now, before)
                                         : (struct change){0};
}

static struct change measure_change(const struct profile *profile, size_t event, struct measure now,
                                    struct measure before)
{
    if (!is_comparable(profile, event))
        return (struct change){0};
    return sampled_change(profile, event, profile_amount(profile, now, event),
                          profile_amount(profile->base, before, profile->events.items[event].base));
}

struct change diff_self(const struct profile *profile, uint32_t function, size_t event)
{
    return measure_change(profile, event, profile->functions.items[function].self,
                          base_function(profile, function).self);
}

struct change diff_total(const struct profile *profile, uint32_t function, size_t event)
{
    const struct function *now = &profile->functions.items[function];
    const struct function before = base_function(profile, function);
    if (!now->total_known || !before.total_known)
        return (struct change){0};
    return measure_change(profile, event, now->total, before.total);
}

static struct change exact_change(bool known, uint64_t now, uint64_t before)
{
    if (!known)
        return (struct change){0};
    const double delta = now >= before ? (double)(now - before) : -(double)(before - now);
    return (struct change){true, now != before, (double)before, (double)now, delta, 0};
}

struct change diff_calls(const struct profile *profile, uint32_t function)
{
    const struct function *now = &profile->functions.items[function];
    const struct function before = base_function(profile, function);
    return exact_change(now->calls_known && before.calls_known, now->calls, before.calls);
}

struct change diff_call_seqs(const struct profile *profile, uint32_t function)
{
    const struct function *now = &profile->functions.items[function];
    const struct function before = base_function(profile, function);
    return exact_change(now->seqs_known && before.seqs_known, now->call_seqs, before.call_seqs);
}

static struct amount less_overhead(const struct event *event)
{
    return (struct amount){event->total.value - event->overhead.value,
                           event->total.hits - event->overhead.hits,
                           event->total.variance - event->overhead.variance};
}

struct change diff_event(const struct profile *profile, size_t event)
{
    if (!is_comparable(profile, event))
        return (struct change){0};
    const struct event *now = &profile->events.items[event];
    return sampled_change(profile, event, less_overhead(now),
                          less_overhead(&profile->base->events.items[now->base]));
}
