#include "profile/source/line_owner.h"

#include "object/names.h"

#include <string.h>

bool function_is_named(const struct function *function, const char *name, const char *symbol)
{
    if (!name || !symbol)
        return false;
    if (strcmp(symbol, function->symbol) == 0 || strcmp(name, function->name) == 0)
        return true;
    /* gcc gives only the bare name of a C++ function with internal linkage. */
    return !is_mangled_symbol(symbol) && is_mangled_symbol(function->symbol) &&
           name_matches(function->name, name);
}

const char *source_symbol(const struct source_function *source)
{
    return source->linkage_name ? source->linkage_name : source->name;
}

bool function_is_source(const struct function *function, const struct source_function *source)
{
    /* A constructor has several symbols, but one definition. */
    const bool same_place = function->file && source->file && function->line == source->line &&
                            strcmp(function->file, source->file) == 0;
    return function_is_named(function, source->name, source_symbol(source)) ||
           (same_place && source->name && name_matches(function->name, source->name));
}

bool function_is_symbol(const struct function *function, uint32_t image,
                        const struct symbol *symbol)
{
    if (image == function->image && symbol->address == function->address)
        return true;
    /* A clone's name begins with its original's, or with the part before a .part suffix. */
    if (symbol->plt || strncmp(symbol->name, function->symbol, strcspn(function->symbol, ".")) != 0)
        return false;
    if (function->unit && *function->unit && symbol->file &&
        strcmp(function->unit, symbol->file) != 0 && image == function->image)
        return false;
    char *stripped = strip_clone_suffixes(
        symbol->name, strstr(function->symbol, ".part") ? PARTS_KEPT : PARTS_FOLDED);
    const bool same = strcmp(stripped, function->symbol) == 0;
    free(stripped);
    return same;
}

bool profile_demangles(const struct profile *profile)
{
    bool has_mangled = false;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        if (is_mangled_symbol(function->symbol) && !is_mangled_symbol(function->name))
            return true;
        has_mangled |= is_mangled_symbol(function->symbol);
    }
    return !has_mangled;
}

const char *symbol_display_name(struct string_pool *pool, const char *symbol, bool demangles)
{
    if (!symbol)
        return NULL;
    char *stripped = strip_clone_suffixes(symbol, PARTS_FOLDED);
    char *name = demangles ? demangle(stripped) : copy_string(stripped);
    const char *kept = string_intern(pool, name);
    free(name);
    free(stripped);
    return kept;
}

bool profile_has_name(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        if (strcmp(function->symbol, name) == 0 || name_matches(function->name, name))
            return true;
    }
    return false;
}

/* The owner of the largest sample in code inlined from NAME, or NO_ID. */
static uint32_t host_of_inlined(const struct profile *profile, const char *name)
{
    bool *within = allocate(profile->inlinings.count, sizeof *within);
    for (size_t i = 0; i < profile->inlinings.count; i++) {
        const struct inlining *inlining = &profile->inlinings.items[i];
        within[i] = (inlining->outer != NO_ID && within[inlining->outer]) ||
                    (inlining->name && name_matches(inlining->name, name));
    }
    const struct sample *largest = NULL;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        const uint32_t inlining =
            sample->location == NO_ID ? NO_ID : profile->locations.items[sample->location].inlining;
        if (inlining != NO_ID && within[inlining] &&
            (!largest || sample->amount.hits > largest->amount.hits))
            largest = sample;
    }
    free(within);
    return largest ? profile->frames.items[largest->frame].function : NO_ID;
}

uint32_t find_function_to_show(const struct profile *profile, const char *name, struct error *error)
{
    const uint32_t function = profile_find_function(profile, name, error);
    if (function != NO_ID || profile_has_name(profile, name))
        return function;
    const uint32_t host = host_of_inlined(profile, name);
    if (host != NO_ID)
        fail(error,
             "'%s' was inlined, so it is part of its callers; name one of them, such as %s, or see "
             "its lines with --lines",
             name, profile->functions.items[host].name);
    return NO_ID;
}

bool find_functions_to_show(struct function_ids *found, const struct profile *profile,
                            const struct selection *rows, const char *name, struct error *error)
{
    const uint32_t named = find_function_to_show(profile, name, error);
    if (named != NO_ID)
        array_push(&found->ids, named);
    if (named != NO_ID || !strpbrk(name, "*?["))
        return named != NO_ID;
    /* Those without debug information have nothing to show, and are listed only if all are so. */
    for (int needs_file = 1; needs_file >= 0 && !found->ids.count; needs_file--)
        for (size_t i = 0; i < rows->functions.count; i++) {
            const struct function *function = &profile->functions.items[rows->functions.items[i]];
            if (!function->vanished && (function->file || !needs_file) &&
                function_matches(function, name))
                array_push(&found->ids, rows->functions.items[i]);
        }
    return found->ids.count || fail(error,
                                    "no function among the chosen rows matches \"%s\"; a glob "
                                    "matches whole names: try '*part*'",
                                    name);
}
