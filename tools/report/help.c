/* help.c: --help, written from the tables of views, options and formats. */
#include "report/option_table.h"

enum { HELP_COLUMN = 35 };

static void print_option(struct output *out, const struct option_row *row)
{
    struct output usage = {0};
    if (row->letter)
        put_format(&usage, "-%c%s, ", row->letter, argument_is_optional(row) ? row->argument : "");
    put_format(&usage, "--%s", row->name);
    if (argument_is_optional(row))
        put_format(&usage, "[=%s", row->argument + 1);
    else if (row->argument)
        put_format(&usage, " %s", row->argument);
    put_format(out, "  %-*s  %s\n", HELP_COLUMN, output_text(&usage), row->help);
    output_free(&usage);
}

void print_help(struct output *out)
{
    put_string(out,
               "Usage: cprof-report [OPTIONS] [PROGRAM] [PROFILE...]\n"
               "Shows where a program spent its time and its calls.\n\n"
               "A PROFILE is a file or a directory of them; several are summed. The default is\n"
               "cprof.out with the other files of its run. PROGRAM is needed only if it has\n"
               "moved, or to read a gmon.out.\n\n"
               "Views, which may be combined:\n");
    for (const struct view *view = views; view->option; view++)
        print_option(out, &(struct option_row){view->option, .argument = view->argument,
                                               .help = view->help});
    for (const struct option_row *row = option_rows; is_option_row(row); row++) {
        if (row->section)
            put_format(out, "\n%s:\n", row->section);
        if (row->help && row->id != OPTION_UNSUPPORTED)
            print_option(out, row);
    }
    put_string(out, "\nFormats: ");
    put_format_names(out);
    put_string(out, ".\nExit status: 0, 1 for a bad input or failed write, 2 for bad usage, "
                    "3 from --fail-above.\nSee cprof-report(1) for how to read a report.\n");
}
