#include "profile/analysis/select.h"

#include "object/names.h"
#include "profile/analysis/diff.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

bool sort_key_parse(const char *word, enum sort_key *key)
{
    static const char *const words[] = {
        [SORT_SELF] = "self", [SORT_TOTAL] = "total", [SORT_CALLS] = "calls",
        [SORT_SEQS] = "seqs", [SORT_FIRST] = "first", [SORT_NAME] = "name"};
    for (unsigned i = SORT_SELF; i < COUNT_OF(words); i++) {
        if (strcasecmp(word, words[i]) == 0) {
            *key = (enum sort_key)i;
            return true;
        }
    }
    return false;
}

/* Names such as operator[] and [libc.so.6] also match as they are. */
static bool glob_matches(const char *glob, const char *text)
{
    return !strcmp(glob, text) || !fnmatch(glob, text, 0);
}

static bool folded_name_matches(const struct function *function, const char *glob)
{
    bool matches = false;
    const char *names = function->folded_names;
    for (char *name; (name = next_folded_name(&names)); free(name))
        matches = matches || glob_matches(glob, name) || name_matches(name, glob);
    return matches;
}

bool function_matches(const struct function *function, const char *glob)
{
    if (glob_matches(glob, function->name) || function_has_label(function, glob) ||
        folded_name_matches(function, glob))
        return true;
    if (function->symbol == function->name)
        return false;
    char *bare = name_without_arguments(function->name);
    /* A glob meant for names would find stray letters in a mangled symbol. */
    const bool by_symbol = (!strncmp(glob, "_Z", 2) || !strncmp(glob, "_R", 2)) &&
                           glob_matches(glob, function->symbol);
    const bool matches =
        by_symbol || glob_matches(glob, bare) || name_matches(function->name, glob);
    free(bare);
    return matches;
}

bool function_matches_any(const struct function *function, struct words globs)
{
    for (size_t i = 0; i < globs.count; i++)
        if (function_matches(function, globs.items[i]))
            return true;
    return false;
}

static bool image_matches(const struct image *image, struct words globs)
{
    for (size_t i = 0; i < globs.count; i++)
        if (glob_matches(globs.items[i], image->path) || glob_matches(globs.items[i], image->name))
            return true;
    return !globs.count;
}

static bool passes(const struct profile *profile, const struct function *function,
                   const struct filter *filter)
{
    if ((filter->functions.count && !function_matches_any(function, filter->functions)) ||
        function_matches_any(function, filter->excluded))
        return false;
    if (function->vanished) {
        function = &profile->base->functions.items[function->base];
        profile = profile->base;
    }
    for (size_t i = 0; filter->images.count && i < function->images.count; i++)
        if (image_matches(&profile->images.items[profile_list(profile, function->images, i)],
                          filter->images))
            return true;
    return !filter->images.count;
}

struct ranking {
    const struct profile *profile;
    enum sort_key key;
};

struct row {
    const struct ranking *ranking;
    uint32_t id;
};

static int compare_measures(const struct profile *profile, struct measure a, struct measure b)
{
    for (size_t event = 0; a.row != b.row && event < profile->events.count; event++) {
        const int order = COMPARE((int64_t)profile_amount(profile, b, event).value,
                                  (int64_t)profile_amount(profile, a, event).value);
        if (order)
            return order;
    }
    return 0;
}

static int compare_totals(const struct profile *profile, const struct function *a,
                          const struct function *b)
{
    /* An unknown total is at least the self figure. */
    return compare_measures(profile, a->total_known ? a->total : a->self,
                            b->total_known ? b->total : b->self);
}

/* Changes within sampling error rank as none, so that exact changes are not buried under noise. */
static double size_of(struct change change)
{
    if (!change.known || !change.significant)
        return 0;
    return change.delta < 0 ? -change.delta : change.delta;
}

static int compare_changes(const struct profile *profile, uint32_t a, uint32_t b)
{
    int order = 0;
    for (size_t event = 0; !order && event < profile->events.count; event++)
        order =
            COMPARE(size_of(diff_self(profile, b, event)), size_of(diff_self(profile, a, event)));
    if (!order)
        order = COMPARE(size_of(diff_calls(profile, b)), size_of(diff_calls(profile, a)));
    return order
               ? order
               : COMPARE(size_of(diff_call_seqs(profile, b)), size_of(diff_call_seqs(profile, a)));
}

static int compare_by_key(const struct ranking *ranking, uint32_t first, uint32_t second)
{
    const struct profile *profile = ranking->profile;
    const struct function *a = &profile->functions.items[first],
                          *b = &profile->functions.items[second];
    switch (ranking->key) {
    case SORT_DEFAULT:
        return profile->base ? compare_changes(profile, first, second) : 0;
    case SORT_TOTAL:
        return compare_totals(profile, a, b);
    case SORT_CALLS:
        return COMPARE(b->calls, a->calls);
    case SORT_SEQS:
        return COMPARE(b->call_seqs, a->call_seqs);
    case SORT_FIRST:
        return COMPARE(a->first_seq - 1, b->first_seq - 1); /* Unknown, 0, wraps to last. */
    case SORT_NAME:
        return strcmp(a->name, b->name);
    case SORT_SELF:
        break;
    }
    return 0;
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *first = left, *second = right;
    const struct profile *profile = first->ranking->profile;
    const struct function *a = &profile->functions.items[first->id],
                          *b = &profile->functions.items[second->id];
    int order = compare_by_key(first->ranking, first->id, second->id);
    order = order ? order : compare_measures(profile, a->self, b->self);
    order = order ? order : compare_totals(profile, a, b);
    order = order ? order : COMPARE(b->calls, a->calls);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->file ? a->file : "", b->file ? b->file : "");
    return order ? order : COMPARE(first->id, second->id);
}

static void choose_rows(struct selection *selection, const struct profile *profile,
                        const struct filter *filter)
{
    const struct ranking ranking = {profile, filter->sort};
    ARRAY(struct row) rows = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        selection->function_matches[id] = passes(profile, &profile->functions.items[id], filter);
        if (selection->function_matches[id])
            array_push(&rows, (struct row){&ranking, id});
    }
    array_sort(&rows, compare_rows);
    selection->matched = rows.count;
    for (size_t i = 0; i < rows.count && (!filter->top || i < filter->top); i++) {
        array_push(&selection->functions, rows.items[i].id);
        selection->function_shown[rows.items[i].id] = true;
    }
    array_free(&rows);
}

void selection_make(struct selection *selection, const struct profile *profile,
                    const struct filter *filter)
{
    *selection = (struct selection){
        .function_shown = allocate(profile->functions.count, sizeof(bool)),
        .function_matches = allocate(profile->functions.count, sizeof(bool)),
        .image_matches = allocate(profile->images.count, sizeof(bool)),
    };
    for (size_t id = 0; id < profile->images.count; id++)
        selection->image_matches[id] = image_matches(&profile->images.items[id], filter->images);
    choose_rows(selection, profile, filter);
}

void selection_free(struct selection *selection)
{
    array_free(&selection->functions);
    free(selection->function_shown);
    free(selection->function_matches);
    free(selection->image_matches);
    *selection = (struct selection){0};
}
