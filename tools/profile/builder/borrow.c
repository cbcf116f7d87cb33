/* borrow.c: --time-from. Joins the samples of an uninstrumented build to counted functions. */
#include "base/number_text.h"
#include "base/path.h"
#include "object/names.h"
#include "object/object.h"
#include "profile/builder/builder_state.h"

#include <string.h>

/* Bounds on searches, which real programs stay far below. */
enum { INLINE_DEPTH_MAX = 256, NAMESAKES_MAX = 256, PROGRAMS_MAX = 16 };

static uint64_t place_key(struct builder *builder, const char *file, uint32_t line)
{
    const char *name = last_component(file);
    return id_pair(string_id(&builder->keys, name, strlen(name)), line);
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

static void index_definitions(struct builder *builder)
{
    const struct profile *profile = builder->profile;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (!function->calls_known || !function->file || strncmp(function->symbol, "_Z", 2) != 0)
            continue;
        const uint64_t place = place_key(builder, function->file, function->line);
        for (uint32_t rank = 0;
             rank < NAMESAKES_MAX && map_intern(&builder->counted_by_line, place, rank, id) != id;)
            rank++;
    }
    builder->definitions_indexed = true;
}

/* A new string: gcc's debug information spells integer types unlike the demangler. */
static char *respelled(const char *name)
{
    static const struct {
        const char *gcc, *usual;
    } types[] = {
        {"long long unsigned int", "unsigned long long"},
        {"long unsigned int", "unsigned long"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"short int", "short"},
    };
    char *copy = copy_string(name);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const size_t longer = strlen(types[i].gcc), shorter = strlen(types[i].usual);
        for (char *at = copy; (at = strstr(at, types[i].gcc)); at += longer) {
            /* Spacing does not matter to a match. */
            memset(at, ' ', longer);
            memcpy(at, types[i].usual, shorter);
        }
    }
    return copy;
}

/* Debug information gives no mangled name to some C++ functions with internal linkage. Several
 * may be defined on one line, as a template's instances are: then only a whole name decides. */
static uint32_t counted_by_definition(struct builder *builder, const struct inlining *inlined)
{
    if (!inlined->file || !strncmp(inlined->symbol, "_Z", 2))
        return NO_ID;
    if (!builder->definitions_indexed)
        index_definitions(builder);
    const uint64_t place = place_key(builder, inlined->file, inlined->line);
    char *wanted = respelled(inlined->symbol);
    uint32_t id = NO_ID, found = NO_ID, rank = 0, matches = 0;
    for (; (id = map_get(&builder->counted_by_line, place, rank)) != NO_ID; rank++) {
        char *name = demangle(builder->profile->functions.items[id].symbol);
        if (name_matches(name, wanted)) {
            found = id;
            matches++;
        }
        free(name);
    }
    free(wanted);
    if (rank == 1)
        return map_get(&builder->counted_by_line, place, 0);
    return matches == 1 ? found : NO_ID;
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
    uint64_t matched; /* The part of it in functions of the counted build. */
    uint64_t without_lines;
};

/* Functions may have been left without hooks, as a C++ library's usually are. Every program has a
 * main, so that one matches only by its source file. */
static bool is_in_counted_build(const struct profile *profile, const struct function *function)
{
    if (!strcmp(function->symbol, "main"))
        return function->calls_known && function->file;
    if (function->calls_known || function->images.count > 1)
        return true;
    for (size_t i = 0; i < profile->processes.count && i < PROGRAMS_MAX; i++) {
        const struct process *process = &profile->processes.items[i];
        struct object *object =
            process->program == NO_ID ? NULL : profile->images.items[process->program].object;
        if (!process->lends_time && object && object_symbol_named(object, function->symbol))
            return true;
    }
    return false;
}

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
        agreement.matched += is_in_counted_build(profile, function) ? sample->amount.value : 0;
        agreement.without_lines += location->file ? 0 : sample->amount.value;
    }
    return agreement;
}

void explain_borrowing(struct builder *builder)
{
    struct profile *profile = builder->profile;
    if (!profile->summary.time_is_borrowed)
        return;
    profile_note(profile, "time-from",
                 "Counts come from one run, and time and all other events from the other. Nothing "
                 "measured totals, so they are left out.");
    for (size_t i = 0; i < profile->processes.count; i++)
        if (profile->processes.items[i].lends_time && profile->processes.items[i].hooks)
            profile_note(profile, "time-from",
                         "The run that gave the time had hooks too, which distort it. Run the "
                         "ordinary build under cprof-run.");
    const struct agreement agreement = measure_agreement(profile);
    if (agreement.matched < agreement.own / 2)
        profile_note(
            profile, "time-from-mismatch",
            "Only %s of the timed program's own time matched the counted build. Are the two "
            "profiles of the same program?",
            percent_text((double)agreement.matched / (double)agreement.own).text);
    if (agreement.without_lines > agreement.own / 2)
        profile_note(profile, "time-from",
                     "The timed build has no debug information, so inlined functions' time stays "
                     "with their hosts. Build it with -g.");
}
