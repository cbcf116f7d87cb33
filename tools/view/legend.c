#include "view/legend.h"
#include "base/escape.h"
#include "view/measures.h"

enum { TERM_WIDTH = 11 };

void print_more_not_shown(struct output *out, const struct style *style, size_t hidden)
{
    if (hidden && !style->csv)
        put_format(out, "(%s more not shown; --top 0 shows all)\n", count_text(hidden).text);
}

/* What is largest in the other events may be among the rows left out. */
static void print_ordering_event(struct output *out, const struct request *request)
{
    const enum sort_key sort = request->filter->sort;
    if (sort != SORT_DEFAULT && sort != SORT_SELF && sort != SORT_TOTAL)
        return;
    const char *first = NULL;
    for (size_t i = 0; i < request->profile->events.count; i++) {
        const struct event *event = &request->profile->events.items[i];
        if (!event_was_seen(event))
            continue;
        if (first) {
            put_format(out, "(Rows are ordered by %s; --event chooses another)\n", first);
            return;
        }
        first = event->name;
    }
}

void print_rows_left_out(struct output *out, const struct request *request)
{
    const struct selection *selection = request->selection;
    if (request->style.csv)
        return;
    if (!request->profile->functions.count)
        put_string(out, "No function was called or sampled.\n");
    else if (!selection->matched)
        put_string(out, "No function matches. A glob matches whole names: try '*part*'.\n");
    print_more_not_shown(out, &request->style, selection->matched - selection->functions.count);
    if (selection->matched > selection->functions.count)
        print_ordering_event(out, request);
}

void start_terms(struct output *out, const struct style *style)
{
    if (!style->csv && !style->brief)
        put_char(out, '\n');
}

void print_term(struct output *out, const struct style *style, const char *term, const char *text)
{
    if (style->csv || style->brief)
        return;
    put_toned(out, style, TONE_STRONG, term);
    put_repeated(out, ' ', TERM_WIDTH - escaped_width(term));
    put_wrapped(out, style, text, TERM_WIDTH);
}

void print_common_terms(struct output *out, const struct request *request)
{
    const struct profile *profile = request->profile;
    const struct style *style = &request->style;
    if (style->csv || style->brief)
        return;
    bool measured = false, sampled = false;
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        measured = measured || event_was_seen(event);
        sampled = sampled || (event_was_seen(event) && !event->exact);
    }
    start_terms(out, style);
    if (measured)
        print_term(out, style, "self",
                   "In the function's own code. A % is of the whole run, less cprof's overhead.");
    if (measured && profile->summary.totals_known)
        print_term(out, style, "total",
                   "While it was anywhere on the stack: self and all that it called.");
    if (profile_event(profile, "heap-live") != NO_ID)
        print_term(out, style, "heap-live",
                   "Bytes that it allocated and nothing has freed: after an exit, the leaks.");
    if (profile_event(profile, "heap-peak") != NO_ID)
        print_term(out, style, "heap-peak",
                   "Bytes of its blocks at the moment when the process held most.");
    if (sampled)
        print_term(
            out, style, "±",
            "Sampling error: the truth is within it at least 2 times in 3, and twice it 19 in 20.");
    if (profile->summary.calls_known)
        print_term(out, style, "calls",
                   "Times it was entered, exactly. Code whose calls were not counted has \"-\".");
    if (profile->summary.inexact_functions)
        print_term(out, style, "≥", "At least: some way into the function could not be counted.");
    if (profile->summary.seqs_known)
        print_term(out, style, "call_seqs",
                   "Calls made while it was active, its own included: a clock that is the same on "
                   "every run.");
}
