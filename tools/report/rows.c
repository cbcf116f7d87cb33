#include "report/rows.h"

static bool is_in_file(const struct function *function, const char *file, size_t length)
{
    const char *path = function->file ? function->file : function->unit;
    if (!path || strlen(path) < length)
        return false;
    const char *tail = path + strlen(path) - length;
    return memcmp(tail, file, length) == 0 && (tail == path || tail[-1] == '/');
}

/* gprof's way to name functions: NAME, FILE, FILE:NAME, :NAME or FILE: alone. */
static bool spec_matches(const struct function *function, const char *spec)
{
    if (function_matches(function, spec) || is_in_file(function, spec, strlen(spec)))
        return true;
    const char *colon = strchr(spec, ':');
    return colon && (colon == spec || is_in_file(function, spec, (size_t)(colon - spec))) &&
           (!colon[1] || function_matches(function, colon + 1));
}

static void mark_matches(bool *kept, const struct profile *profile, struct word_list specs,
                         bool mark)
{
    for (size_t i = 0; i < specs.count; i++)
        for (size_t id = 0; id < profile->functions.count; id++)
            if (spec_matches(&profile->functions.items[id], specs.items[i]))
                kept[id] = mark;
}

static void keep_descendants(bool *kept, const struct profile *profile)
{
    ARRAY(uint32_t) pending = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (kept[id])
            array_push(&pending, id);
    while (pending.count) {
        struct id_list callees = profile->functions.items[pending.items[--pending.count]].callees;
        for (size_t i = 0; i < callees.count; i++) {
            uint32_t callee = profile->arcs.items[profile_list(profile, callees, i)].callee;
            if (!kept[callee])
                array_push(&pending, callee);
            kept[callee] = true;
        }
    }
    array_free(&pending);
}

/* Applies gprof's -pNAME, -qNAME and their opposites, and only then --top. */
static void narrow(struct selection *selection, const struct profile *profile,
                   const struct view_choice *choice, size_t top)
{
    bool *kept = allocate(profile->functions.count, sizeof *kept);
    memset(kept, choice->only.count == 0, profile->functions.count * sizeof *kept);
    mark_matches(kept, profile, choice->only, true);
    if (choice->view->print == print_call_graph)
        keep_descendants(kept, profile);
    mark_matches(kept, profile, choice->except, false);

    size_t count = selection->functions.count;
    selection->functions.count = selection->matched = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = selection->functions.items[i];
        selection->matched += kept[id];
        selection->function_matches[id] = kept[id];
        selection->function_shown[id] = kept[id] && (!top || selection->matched <= top);
        if (selection->function_shown[id])
            selection->functions.items[selection->functions.count++] = id;
    }
    free(kept);
}

static bool is_narrowed(const struct view_choice *choice)
{
    return choice->only.count || choice->except.count;
}

static void select_for_view(struct selection *selection, const struct profile *profile,
                            struct filter filter, const struct view_choice *choice)
{
    size_t top = filter.top;
    if (filter.sort == SORT_DEFAULT && profile->summary.totals_known && !profile->base)
        filter.sort = choice->view->sort;
    if (is_narrowed(choice))
        filter.top = 0;
    selection_make(selection, profile, &filter);
    if (is_narrowed(choice))
        narrow(selection, profile, choice, top);
}

void label_functions(struct profile *profile, const struct options *options)
{
    bool names_one = options->functions.count > 0;
    for (size_t i = 0; i < options->views.count; i++)
        names_one |= options->views.items[i].argument || is_narrowed(&options->views.items[i]);
    char **labels = names_one ? function_labels(profile, false) : NULL;
    for (size_t id = 0; labels && id < profile->functions.count; id++) {
        profile->functions.items[id].label = string_intern(&profile->strings, labels[id]);
        free(labels[id]);
    }
    free((void *)labels);
}

void rows_choose(struct rows *rows, const struct options *options, const struct profile *profile)
{
    size_t count = options->views.count;
    *rows = (struct rows){
        .filter = {.functions = words_of(options->functions),
                   .images = words_of(options->images),
                   .sort = options->sort,
                   .top = options->top},
        .selections = allocate(count + 1, sizeof *rows->selections),
        .views = allocate(count, sizeof *rows->views),
        .labels = function_labels(profile, options->format->write != write_text),
    };
    for (size_t i = 0; i < count; i++) {
        const struct view_choice *choice = &options->views.items[i];
        select_for_view(&rows->selections[i], profile, rows->filter, choice);
        rows->views[i] = (struct chosen_view){choice->view, choice->argument, &rows->selections[i]};
    }
    /* With one view, its rows are those of any format. */
    if (count != 1)
        selection_make(&rows->selections[count], profile, &rows->filter);
    rows->request = (struct request){
        .profile = profile,
        .filter = &rows->filter,
        .selection = &rows->selections[count == 1 ? 0 : count],
        .labels = (const char *const *)rows->labels,
        .views = rows->views,
        .view_count = count,
        .views_are_default = options->views_are_default,
        .threads = words_of(options->threads),
        .source_dirs = words_of(options->source_dirs),
        .inverted = options->inverted,
        .call_sites = options->call_sites,
        .uncalled = options->uncalled,
    };
}

void rows_free(struct rows *rows)
{
    for (size_t i = 0; i <= rows->request.view_count; i++)
        selection_free(&rows->selections[i]);
    for (size_t id = 0; id < rows->request.profile->functions.count; id++)
        free(rows->labels[id]);
    free(rows->labels);
    free(rows->selections);
    free(rows->views);
}
