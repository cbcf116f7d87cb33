/* options.c: reads the command line in the GNU manner, then settles what it left open. */
#include "profile/builder/events.h"
#include "report/file_names.h"
#include "report/option_table.h"

struct parser {
    struct options *options;
    char **next, **end;
    struct error *error;
};

/* `attached` is what followed the "=" or the letter; NULL if nothing did. */
static bool take_option(struct parser *parser, const struct option_row *row, const char *attached)
{
    const char *value = attached;
    if (value && !row->argument)
        return fail(parser->error, "--%s takes no value", row->name);
    if (row->argument && !argument_is_optional(row)) {
        if (!value && parser->next < parser->end)
            value = *parser->next++;
        if (!value || !*value)
            return fail(parser->error, "--%s needs a value: --%s %s", row->name, row->name,
                        row->argument);
    }
    return option_apply(parser->options, row, value && *value ? value : NULL, parser->error);
}

static bool parse_long(struct parser *parser, const char *text)
{
    size_t length = strcspn(text, "=");
    char *name = format_string("%.*s", (int)length, text);
    struct option_row row;
    bool known = option_named(name, &row, parser->error);
    free(name);
    return known && take_option(parser, &row, text[length] ? text + length + 1 : NULL);
}

static bool parse_letters(struct parser *parser, const char *letters)
{
    struct option_row row;
    for (const char *letter = letters; *letter; letter++) {
        if (!option_lettered(*letter, &row, parser->error)) {
            struct error ignored;
            if (option_named(letters, &row, &ignored) && letters[1] && !strcmp(row.name, letters))
                fail(parser->error, "unknown option -%s; did you mean --%s?", letters, letters);
            return false;
        }
        if (row.argument)
            return take_option(parser, &row, letter[1] ? letter + 1 : NULL);
        if (!take_option(parser, &row, NULL))
            return false;
    }
    return true;
}

static bool parse_arguments(struct parser *parser)
{
    bool only_paths = false;
    while (parser->next < parser->end) {
        const char *word = *parser->next++;
        if (only_paths || word[0] != '-' || !word[1])
            array_push(&parser->options->paths, word);
        else if (strcmp(word, "--") == 0)
            only_paths = true;
        else if (!(word[1] == '-' ? parse_long(parser, word + 2) : parse_letters(parser, word + 1)))
            return false;
    }
    return true;
}

static void free_choice(struct view_choice *choice)
{
    array_free(&choice->only);
    array_free(&choice->except);
}

static void choose_default_views(struct options *options)
{
    /* gprof prints both unless told otherwise, and its flags count on that. */
    bool as_gprof = options->no_flat || options->no_call_graph || options->by_line;
    if (as_gprof || !options->call_sites)
        choose_view(options, view_named("flat"), NULL);
    if (as_gprof || options->call_sites)
        choose_view(options, view_named("call-graph"), NULL);
    options->views_are_default = !as_gprof && !options->call_sites;
}

static void settle_views(struct options *options)
{
    const struct view *flat = view_named("flat"), *call_graph = view_named("call-graph");
    if (options->inverted && !options->format->is_flame_graph)
        choose_view(options, view_named("tree"), NULL);
    if (!options->views.count && !options->dump)
        choose_default_views(options);
    options->call_sites = options->call_sites || options->by_line;
    size_t kept = 0;
    for (size_t i = 0; i < options->views.count; i++) {
        struct view_choice choice = options->views.items[i];
        if ((choice.view == flat && options->no_flat) ||
            (choice.view == call_graph && options->no_call_graph)) {
            free_choice(&choice);
            continue;
        }
        if (choice.view == flat && options->by_line)
            choice.view = view_named("lines");
        options->views.items[kept++] = choice;
    }
    options->views.count = kept;
}

static void settle_format(struct options *options)
{
    if (!options->format && options->output)
        options->format = format_for_path(options->output);
    if (!options->format)
        options->format = options->sum ? format_named("gmon") : &formats[0];
    if (options->sum && !options->output)
        options->output = options->format->write == write_cprof ? "cprof.sum" : "gmon.sum";
}

static bool check_combination(const struct options *options, struct error *error)
{
    const struct format *format = options->format;
    for (size_t i = 0; i < options->events.count; i++)
        if (!check_event_names(options->events.items[i], error))
            return false;
    if (options->gated && !options->diff)
        return fail(error, "--fail-above needs --diff BASE, the profile to compare with");
    if (options->sum && format->write != write_cprof && format != format_named("gmon"))
        return fail(error, "--sum writes a profile, as gmon or cprof, not %s", format->name);
    if (options->diff && format->lacks_diff)
        return fail(error, "%s cannot show --diff; use text, html, json or csv", format->name);
    if (options->inverted && format->lacks_diff && !format->is_flame_graph)
        return fail(error, "%s cannot be --inverted; use text, html, json, csv, svg or folded",
                    format->name);
    if (options->dump && format->write != write_text && format->write != write_csv)
        return fail(error, "--dump is text or csv, not %s", format->name);
    if (format->write == write_csv && options->views.count + options->dump != 1)
        return fail(error, "a CSV file holds one table: choose exactly one view");
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct error *error)
{
    *options = (struct options){0};
    struct parser parser = {options, .next = argv + (argc > 0), .end = argv + argc, .error = error};
    if (!parse_arguments(&parser))
        return false;
    if (options->help || options->version)
        return true;
    if (!options->format && options->output && !check_output_name(options->output, error))
        return false;
    settle_format(options);
    settle_views(options);
    return check_combination(options, error);
}

void options_free(struct options *options)
{
    struct word_list *lists[] = {&options->paths,      &options->functions, &options->images,
                                 &options->threads,    &options->events,    &options->debug_dirs,
                                 &options->source_dirs};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        array_free(lists[i]);
    for (size_t i = 0; i < options->views.count; i++)
        free_choice(&options->views.items[i]);
    array_free(&options->views);
    string_pool_free(&options->pieces);
}
