/* overhead.c: what counting cost, which functions caused it, and how to remove it. */
#include "profile/analysis/overhead.h"
#include "base/escape.h"
#include "base/path.h"
#include "object/names.h"
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

enum { CAUSES_BY_DEFAULT = 20, UNSEEN_NAME_WIDTH = 60 };

static void print_cost(struct output *out, const struct profile *profile,
                       const struct overhead *overhead)
{
    put_format(out, "%s calls were counted.", count_text(overhead->calls).text);
    if (overhead->seconds <= 0) {
        put_string(out, " No cpu sample fell inside cprof, so their cost is unknown.\n");
        return;
    }
    put_format(out, " cprof took %s, or %s of the sampled CPU time:",
               duration_text(overhead->seconds).text, percent_text(overhead->share).text);
    if (overhead->setup_seconds > 0)
        put_format(out, "\nabout %s to set up, and", duration_text(overhead->setup_seconds).text);
    put_format(out, " %s a call.\n", duration_text(overhead->seconds_per_call).text);
    if (profile_event(profile, "heap-bytes") != NO_ID)
        put_string(out, "That includes the cost of recording the heap.\n");
}

static void print_causes(struct output *out, const struct request *request,
                         const struct overhead *overhead)
{
    size_t top = request->filter->top;
    if (!top)
        top = request->style.csv ? SIZE_MAX : CAUSES_BY_DEFAULT;
    size_t matched = 0;
    struct table table = table_start(out, &request->style);
    table_add_column(&table, (struct column){"calls", .key = "calls"});
    table_add_column(&table, (struct column){"of all", .key = "calls_percent"});
    table_add_column(&table, (struct column){"overhead", .key = "overhead_seconds"});
    add_function_columns(&table);
    table_add_column(&table, (struct column){"defined at", .left = true});
    while (table_next_pass(&table)) {
        matched = 0;
        for (size_t i = 0; i < overhead->causes.count; i++) {
            const struct overhead_cause *cause = &overhead->causes.items[i];
            const struct function *function = &request->profile->functions.items[cause->function];
            if (!request->selection->function_matches[cause->function] || matched++ >= top)
                continue;
            cell_count(&table, function->calls);
            cell_percent(&table, cause->share, 1);
            if (overhead->seconds > 0)
                cell_number(&table, cause->seconds, duration_text(cause->seconds));
            else
                cell_unknown(&table);
            cells_function(&table, request, cause->function);
            char *place = function->file ? format_string("%s:%u", last_component(function->file),
                                                         function->line)
                                         : NULL;
            cell_text(&table, place);
            free(place);
            table_end_row(&table);
        }
    }
    print_more_not_shown(out, &request->style, matched > top ? matched - top : 0);
}

static void print_taken_along(struct output *out, const struct request *request,
                              const struct overhead *overhead)
{
    struct output text = {0};
    put_string(&text, "gcc matches substrings, so these would no longer be counted either:");
    size_t ran = overhead->taken_along.count, all = ran + overhead->taken_along_unseen.count;
    char **unseen = shorten_names((const char *const *)overhead->taken_along_unseen.items,
                                  all - ran, UNSEEN_NAME_WIDTH);
    for (size_t i = 0; i < all; i++)
        put_format(&text, " %s%c",
                   i < ran ? request->labels[overhead->taken_along.items[i]] : unseen[i - ran],
                   i + 1 < all ? ',' : '.');
    if (all) {
        put_char(out, '\n');
        print_paragraph(out, &request->style, output_text(&text));
    }
    for (size_t i = 0; i < all - ran; i++)
        free(unseen[i]);
    free((void *)unseen);
    output_free(&text);
}

static void print_remedies(struct output *out, const struct request *request,
                           const struct overhead *overhead)
{
    const struct style *style = &request->style;
    uint32_t hooks = request->profile->summary.hooks;
    if (overhead->gcc_flag) {
        put_format(out, "\nWith gcc, add this flag to remove %s of the calls:\n\n  ",
                   percent_text((double)overhead->calls_removed / (double)overhead->calls).text);
        put_escaped(out, overhead->gcc_flag);
        put_char(out, '\n');
        print_taken_along(out, request, overhead);
    }
    put_char(out, '\n');
    if (hooks & CPROF_HOOKS_INSTRUMENT)
        print_paragraph(out, style,
                        "With clang, put __attribute__((no_instrument_function)) on the functions "
                        "above, or build with -finstrument-functions-after-inlining. With either "
                        "compiler, -pg counts only the calls that survive inlining.");
    else if (hooks & CPROF_HOOKS_PG)
        print_paragraph(out, style,
                        "Put __attribute__((no_instrument_function)) on the functions above, or "
                        "run with CPROF_LEAN=1, which costs less and gives up call_seqs.");
    else if (hooks & CPROF_HOOKS_PATCH)
        print_paragraph(out, style,
                        "With cprof-run --count=GLOBS only the files that match are counted: leave "
                        "out those that call the functions above.");
    else
        print_paragraph(out, style,
                        "Put __attribute__((no_instrument_function)) on the functions above.");
    put_char(out, '\n');
    print_paragraph(out, style,
                    "To keep every count and still get undistorted times, run the ordinary build "
                    "under cprof-run and give its profile to --time-from.");
}

bool print_overhead(struct output *out, const struct request *request, const char *name,
                    struct error *error)
{
    (void)name, (void)error;
    struct overhead overhead;
    overhead_analyze(&overhead, request->profile);
    print_heading(out, &request->style, "Overhead");
    if (request->style.csv) {
        print_causes(out, request, &overhead);
    } else if (!overhead.calls) {
        put_string(out, "No calls were counted, so counting cost nothing.\n");
    } else {
        print_cost(out, request->profile, &overhead);
        put_string(
            out,
            overhead.causes.count
                ? "These small, hot functions cost the most, with that shared out by calls:\n\n"
                : "No small, hot function is worth leaving out.\n");
        if (overhead.causes.count) {
            print_causes(out, request, &overhead);
            print_remedies(out, request, &overhead);
        }
    }
    overhead_free(&overhead);
    return true;
}
