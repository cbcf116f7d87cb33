/* borrow.c: --time-from. Joins the samples of an uninstrumented build to counted functions. */
#include "base/number_text.h"
#include "base/path.h"
#include "profile/builder_state.h"

#include <string.h>

/* Real code stays far below both. */
enum { INLINE_DEPTH_MAX = 256, NAMESAKES_MAX = 256 };

static uint64_t file_key(struct builder *builder, const char *file)
{
    const char *name = last_component(file);
    return string_id(&builder->keys, name, strlen(name));
}

static uint32_t counted_by_symbol(const struct builder *builder, const struct inlining *inlined)
{
    uint32_t best = NO_ID;
    size_t best_shared = 0;
    uint32_t id = builder_first_alike(builder, inlined->symbol);
    for (size_t seen = 0; id != NO_ID && seen < NAMESAKES_MAX;
         id = builder->functions.items[id].next_alike, seen++) {
        const struct function *function = &builder->profile->functions.items[id];
        const char *file = function->file ? function->file : function->unit;
        const bool comparable = file && *file && inlined->file;
        if (!function->calls_known ||
            (comparable && function->unit &&
             strcmp(last_component(file), last_component(inlined->file)) != 0))
            continue;
        const size_t shared = 1 + (comparable ? shared_path_suffix(file, inlined->file) : 0);
        if (shared > best_shared) {
            best = id;
            best_shared = shared;
        }
    }
    return best;
}

/* Debug information gives no mangled name to some C++ functions with internal linkage. */
static uint32_t counted_by_definition(struct builder *builder, const struct inlining *inlined)
{
    const struct profile *profile = builder->profile;
    if (!inlined->file || !strncmp(inlined->symbol, "_Z", 2))
        return NO_ID;
    if (!builder->counted_by_line.count) {
        map_intern(&builder->counted_by_line, UINT64_MAX, 0, 0); /* Marks the map as made. */
        for (uint32_t id = 0; id < profile->functions.count; id++) {
            const struct function *function = &profile->functions.items[id];
            if (function->calls_known && function->file && !strncmp(function->symbol, "_Z", 2))
                map_intern(&builder->counted_by_line, file_key(builder, function->file),
                           function->line, id);
        }
    }
    return map_get(&builder->counted_by_line, file_key(builder, inlined->file), inlined->line);
}

uint32_t borrowing_function(struct builder *builder, uint32_t host, uint32_t location)
{
    const struct profile *profile = builder->profile;
    uint32_t inlining = location == NO_ID ? NO_ID : profile->locations.items[location].inlining;
    /* Inlined code that had no hooks is part of the nearest function that had. */
    for (size_t depth = 0; inlining != NO_ID && depth < INLINE_DEPTH_MAX; depth++) {
        const struct inlining *inlined = &profile->inlinings.items[inlining];
        uint32_t counted = counted_by_symbol(builder, inlined);
        if (counted == NO_ID)
            counted = counted_by_definition(builder, inlined);
        if (counted != NO_ID)
            return counted;
        inlining = inlined->outer;
    }
    return host;
}

struct agreement {
    uint64_t own;     /* Time in the lending program's own code, or in any counted function. */
    uint64_t matched; /* The part of it in counted functions. */
    uint64_t without_lines;
};

static struct agreement measure_agreement(const struct profile *profile)
{
    struct agreement agreement = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (sample->event != 0 || sample->location == NO_ID)
            continue;
        const struct location *location = &profile->locations.items[sample->location];
        const struct function *function =
            &profile->functions.items[profile->frames.items[sample->frame].function];
        if (!function->calls_known &&
            !(profile->images.items[location->image].flags & CPROF_MODULE_PROGRAM))
            continue;
        agreement.own += sample->amount.value;
        agreement.matched += function->calls_known ? sample->amount.value : 0;
        agreement.without_lines += location->file ? 0 : sample->amount.value;
    }
    return agreement;
}

void explain_borrowing(struct builder *builder)
{
    struct profile *profile = builder->profile;
    if (!profile->summary.time_is_borrowed)
        return;
    profile_note(
        profile, "time-from",
        "Counts and time come from two runs. Nothing measured totals, so they are left out.");
    for (size_t i = 0; i < profile->processes.count; i++)
        if (profile->processes.items[i].lends_time && profile->processes.items[i].hooks)
            profile_note(profile, "time-from",
                         "The run that gave the time had hooks too, which distort it. Run the "
                         "ordinary build under cprof-run.");
    const struct agreement agreement = measure_agreement(profile);
    if (agreement.matched < agreement.own / 2)
        profile_note(
            profile, "time-from-mismatch",
            "Only %s of the timed program's own time matched a counted function. Are the two "
            "profiles of the same program?",
            percent_text((double)agreement.matched / (double)agreement.own).text);
    else if (agreement.without_lines > agreement.own / 2)
        profile_note(profile, "time-from",
                     "The timed build has no debug information, so inlined functions' time stays "
                     "with their hosts. Build it with -g.");
}
