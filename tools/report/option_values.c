/* option_values.c: what each option does with its value. */
#include "report/option_table.h"
#include <ctype.h>
#include <math.h>
#include <unistd.h>

struct view_choice *choose_view(struct options *options, const struct view *view,
                                const char *argument)
{
    for (size_t i = 0; i < options->views.count; i++) {
        struct view_choice *choice = &options->views.items[i];
        const char *other = choice->argument;
        if (choice->view == view &&
            (other && argument ? !strcmp(other, argument) : other == argument))
            return choice;
    }
    array_push(&options->views, (struct view_choice){.view = view, .argument = argument});
    return &options->views.items[options->views.count - 1];
}

void put_format_names(struct output *out)
{
    for (const struct format *format = formats; format->name; format++)
        put_format(out, "%s%s", format == formats ? "" : ", ", format->name);
}

static bool set_format(struct options *options, const char *word, struct error *error)
{
    options->format = format_named(word);
    if (options->format)
        return true;
    struct output names = {0};
    put_format_names(&names);
    fail(error, "unknown --format '%s'; use one of %s", word, output_text(&names));
    output_free(&names);
    return false;
}

static bool set_color(struct options *options, const char *word, struct error *error)
{
    static const char *const names[] = {
        [COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never"};
    for (options->color = 0; options->color < COUNT_OF(names); options->color++)
        if (strcmp(word, names[options->color]) == 0)
            return true;
    return fail(error, "unknown --color '%s'; use auto, always or never", word);
}

/* A number of seconds, with or without `s` or `ms`. An empty text leaves `ns` as it is. */
static bool parse_seconds(const char *text, size_t length, uint64_t *ns)
{
    char copy[64] = "", *end;
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    if (!copy[strspn(copy, " ")])
        return true;
    double seconds = strtod(copy, &end);
    if (end == copy)
        return false;
    end += strspn(end, " ");
    if (!strncasecmp(end, "ms", 2))
        seconds /= 1000, end++;
    end += *end == 's' || *end == 'S';
    if (end[strspn(end, " ")] || !(seconds >= 0 && seconds < 1e9))
        return false;
    *ns = (uint64_t)(seconds * NS_PER_SECOND + 0.5);
    return true;
}

static bool set_during(struct options *options, const char *word, struct error *error)
{
    const char *dots = strstr(word, "..");
    options->from_ns = 0;
    options->to_ns = UINT64_MAX;
    if (!dots || dots[2] == '.' || !parse_seconds(word, (size_t)(dots - word), &options->from_ns) ||
        !parse_seconds(dots + 2, strlen(dots + 2), &options->to_ns))
        return fail(error, "bad --during '%s'; give seconds, as in 1.5..3, 10.. or ..0.2", word);
    return options->from_ns < options->to_ns ||
           fail(error, "bad --during '%s': the range must end after it starts", word);
}

static bool set_top(struct options *options, const char *word, struct error *error)
{
    if (word[strspn(word, "0123456789")] || !*word)
        return fail(error, "--top needs a number of rows, not '%s'", word);
    options->top = strtoull(word, NULL, 10); /* Too large is the largest, and so all. */
    if (!options->top)
        options->top = SIZE_MAX;
    return true;
}

static bool set_fail_above(struct options *options, const char *word, struct error *error)
{
    char *end;
    options->fail_above = strtod(word, &end);
    options->gated = true;
    const char *unit = end + strspn(end, " ");
    if (end == word || (*unit && strcmp(unit, "%") != 0) || strchr(word, 'x') ||
        !isfinite(options->fail_above) || options->fail_above < 0)
        return fail(error, "--fail-above needs a percentage such as 0 or 2.5, not '%s'", word);
    return true;
}

/* For values that are keywords or numbers, where letter case and outer spaces mean nothing. */
static bool set_keyword(struct options *options, enum option_id id, const char *value,
                        struct error *error)
{
    char *word = copy_string(value + strspn(value, " \t"));
    for (size_t i = strlen(word); i > 0 && isspace((uint8_t)word[i - 1]); i--)
        word[i - 1] = '\0';
    for (char *letter = word; *letter; letter++)
        *letter = (char)tolower((uint8_t)*letter);
    bool good;
    if (id == OPTION_FORMAT)
        good = set_format(options, word, error);
    else if (id == OPTION_COLOR)
        good = set_color(options, word, error);
    else if (id == OPTION_DURING)
        good = set_during(options, word, error);
    else if (id == OPTION_TOP)
        good = set_top(options, word, error);
    else if (id == OPTION_FAIL_ABOVE)
        good = set_fail_above(options, word, error);
    else
        good =
            sort_key_parse(word, &options->sort) ||
            fail(error, "unknown --sort '%s'; use self, total, calls, seqs, first or name", word);
    free(word);
    return good;
}

static void show_only(struct options *options, const char *view, const char *name)
{
    struct view_choice *choice = choose_view(options, view_named(view), NULL);
    if (name)
        array_push(&choice->only, name);
}

static void show_except(struct options *options, const char *view, const char *name, bool *hidden)
{
    if (!name) {
        *hidden = true;
        return;
    }
    struct view_choice *choice = choose_view(options, view_named(view), NULL);
    array_push(&choice->except, name);
}

/* gprof's -I is a list with colons, unless it is the name of one directory. */
static void add_directory_path(struct options *options, const char *list)
{
    const char *separators = access(list, F_OK) == 0 ? "" : ":";
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        const size_t length = strcspn(list, separators);
        const uint32_t id = string_id(&options->pieces, list, length);
        array_push(&options->source_dirs, options->pieces.texts.items[id]);
        list += length;
    }
}

bool option_apply(struct options *options, const struct option_row *row, const char *value,
                  struct error *error)
{
    void *field = (char *)options + row->field;
    switch (row->id) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_TEXT:
        *(const char **)field = value;
        return true;
    case OPTION_LIST:
        array_push((struct word_list *)field, value);
        return true;
    case OPTION_VIEW:
        choose_view(options, view_named(row->name), value);
        return true;
    case OPTION_DEMANGLE:
        options->no_demangle = false;
        return true;
    case OPTION_DIRECTORY_PATH:
        add_directory_path(options, value);
        return true;
    case OPTION_FLAT_PROFILE:
        show_only(options, "flat", value);
        return true;
    case OPTION_NO_FLAT_PROFILE:
        show_except(options, "flat", value, &options->no_flat);
        return true;
    case OPTION_GRAPH:
        show_only(options, "call-graph", value);
        return true;
    case OPTION_NO_GRAPH:
        show_except(options, "call-graph", value, &options->no_call_graph);
        return true;
    case OPTION_ANNOTATED_SOURCE:
        choose_view(options, view_named("annotate"), value);
        return true;
    default:
        return set_keyword(options, row->id, value, error);
    }
}
