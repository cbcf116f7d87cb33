#include "view/call_lines.h"
#include "profile/source/user_code.h"

static int compare_places(const void *left, const void *right)
{
    const struct call_line *a = left, *b = right;
    if (a->file == b->file)
        return COMPARE(a->line, b->line);
    return compare_texts(a->file, b->file);
}

static struct call_line line_of(const struct profile *profile, const struct site *site)
{
    struct call_line line = {.calls = site->calls};
    if (site->location != NO_ID) {
        const struct location location =
            users_line(profile, profile->arcs.items[site->arc].caller, site->location);
        line.file = location.file;
        line.line = location.line;
    }
    for (size_t event = 0; event < profile->events.count; event++)
        line.totals[event] = profile_amount(profile, site->total, event);
    return line;
}

void call_lines_of(struct call_lines *lines, const struct profile *profile, const struct arc *arc)
{
    lines->count = 0;
    for (size_t i = 0; i < arc->sites.count; i++)
        array_push(lines,
                   line_of(profile, &profile->sites.items[profile_list(profile, arc->sites, i)]));
    array_sort(lines, compare_places);
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const struct call_line *line = &lines->items[i];
        if (!kept || compare_places(&lines->items[kept - 1], line) != 0) {
            lines->items[kept++] = *line;
            continue;
        }
        struct call_line *sum = &lines->items[kept - 1];
        sum->calls += line->calls;
        for (size_t event = 0; event < profile->events.count; event++) {
            /* Under recursion a stack may hold both sites, and a sample counts only once. */
            struct amount most = profile_amount(profile, arc->total, event);
            amount_add(&sum->totals[event], line->totals[event]);
            if (sum->totals[event].value > most.value && !profile->events.items[event].shrinkage)
                sum->totals[event] = most;
        }
    }
    lines->count = kept;
}
