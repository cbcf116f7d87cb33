/* lookup.c: from a name that a user typed to one function. */
#include "object/names.h"
#include "profile/analysis/select.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { CANDIDATES_SHOWN = 10, SHORTENED_WIDTH = 80, CANDIDATE_WIDTH = 160 };

/* Worst first. */
enum fit { FIT_NONE, FIT_TYPO, FIT_PART, FIT_NAME, FIT_EXACT };

/* Whether `place` is the end of the function's file or image, from a component's start. */
static bool path_ends_with(const char *path, const char *place, size_t length)
{
    const size_t size = path ? strlen(path) : 0;
    return path && size >= length && !memcmp(path + size - length, place, length) &&
           (size == length || path[size - length - 1] == '/');
}

bool function_has_label(const struct function *function, const char *text)
{
    if (function->label && strcmp(function->label, text) == 0)
        return true;
    /* NAME (FILE:LINE) still means it where a filter has removed its namesakes. */
    const char *open = strrchr(text, '('), *colon = open ? strrchr(open, ':') : NULL;
    char *end = NULL;
    if (!colon || open == text || open[-1] != ' ' ||
        strtoul(colon + 1, &end, 10) != function->line || strcmp(end, ")") != 0 ||
        !path_ends_with(function->file, open + 1, (size_t)(colon - open - 1)))
        return false;
    char *name = format_string("%.*s", (int)(open - 1 - text), text);
    const bool matches = name_matches(function->name, name);
    free(name);
    return matches;
}

static enum fit fit_of_name(const struct function *function, const char *name)
{
    if (!strcmp(function->name, name) || !strcmp(function->symbol, name) ||
        function_has_label(function, name))
        return FIT_EXACT;
    return name_matches(function->name, name) ? FIT_NAME : FIT_NONE;
}

/* One letter added, dropped or changed, or two swapped. */
static bool is_typo(const char *name, size_t length, const char *typed)
{
    size_t typed_length = strlen(typed);
    if (typed_length < 3)
        return false;
    while (length && typed_length && tolower((uint8_t)*name) == tolower((uint8_t)*typed)) {
        name++, typed++;
        length--, typed_length--;
    }
    while (length && typed_length && name[length - 1] == typed[typed_length - 1])
        length--, typed_length--;
    return (length <= 1 && typed_length <= 1) ||
           (length == 2 && typed_length == 2 && name[0] == typed[1] && name[1] == typed[0]);
}

static enum fit fit_of(const struct profile *profile, const struct function *function,
                       const char *typed)
{
    enum fit fit = fit_of_name(function, typed);
    const char *colon = strchr(typed, ':');
    if (fit == FIT_NONE && colon && colon[1] != ':') {
        const size_t length = (size_t)(colon - typed);
        const char *image =
            function->image == NO_ID ? NULL : profile->images.items[function->image].path;
        if (path_ends_with(function->file, typed, length) ||
            path_ends_with(function->unit, typed, length) || path_ends_with(image, typed, length))
            fit = fit_of_name(function, colon + 1);
    }
    if (fit != FIT_NONE)
        return fit;
    if (strcasestr(function->name, typed))
        return FIT_PART;
    char *bare = name_without_arguments(function->name);
    fit = is_typo(bare, strlen(bare), typed) ? FIT_TYPO : FIT_NONE;
    free(bare);
    return fit;
}

static const char *place_of(const struct profile *profile, const struct function *function)
{
    if (function->file)
        return function->file;
    if (function->unit && *function->unit)
        return function->unit;
    return function->image == NO_ID ? "?" : profile->images.items[function->image].path;
}

static void list_candidates(const struct profile *profile, const uint32_t *ids, size_t count,
                            struct error *error)
{
    const char *whole[CANDIDATES_SHOWN] = {0};
    const size_t shown = count < CANDIDATES_SHOWN ? count : CANDIDATES_SHOWN;
    for (size_t i = 0; i < shown; i++)
        whole[i] = profile->functions.items[ids[i]].name;
    char **names = shorten_names(whole, shown, SHORTENED_WIDTH);
    for (size_t i = 0; i < count; i++) {
        const struct function *function = &profile->functions.items[ids[i]];
        const size_t used = strlen(error->message), room = sizeof error->message - used;
        const char *separator = i ? "; " : " ";
        if (i == CANDIDATES_SHOWN || room < 2 * (size_t)CANDIDATE_WIDTH + 32) {
            snprintf(error->message + used, room, "%sand %zu more", separator, count - i);
            break;
        }
        snprintf(error->message + used, room, "%s%.*s%s%.*s", separator, CANDIDATE_WIDTH,
                 function->shares_name ? place_of(profile, function) : "",
                 function->shares_name ? ":" : "", CANDIDATE_WIDTH, names[i]);
    }
    for (size_t i = 0; i < shown; i++)
        free(names[i]);
    free((void *)names);
}

/* Why some functions have no names to find, or NULL. */
static const char *why_nameless(const struct profile *profile)
{
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        if (!strcmp(note->code, "image-changed") || !strcmp(note->code, "image-missing") ||
            !strcmp(note->code, "stripped"))
            return note->message;
    }
    return NULL;
}

uint32_t profile_find_function(const struct profile *profile, const char *name, struct error *error)
{
    ARRAY(uint32_t) candidates = {0};
    enum fit best = FIT_NONE;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        const enum fit fit = function->vanished ? FIT_NONE : fit_of(profile, function, name);
        if (fit > best) {
            best = fit;
            candidates.count = 0;
        }
        if (fit == best && fit != FIT_NONE)
            array_push(&candidates, id);
    }
    const uint32_t found = best >= FIT_NAME && candidates.count == 1 ? candidates.items[0] : NO_ID;
    if (best == FIT_NONE && why_nameless(profile))
        fail(error, "no function \"%s\" is named in this profile. %s", name, why_nameless(profile));
    else if (best == FIT_NONE)
        fail(error, "no function \"%s\" ran in this profile; --flat lists those that did", name);
    else if (best < FIT_NAME)
        fail(error, "no function \"%s\" ran in this profile. Candidates:", name);
    else if (found == NO_ID)
        fail(error, "\"%s\" is ambiguous. Name one of:", name);
    if (found == NO_ID)
        list_candidates(profile, candidates.items, candidates.count, error);
    array_free(&candidates);
    return found;
}
