#include "profile/source/annotate.h"

#include "profile/source/body_end.h"

#include <string.h>

struct row_span {
    const struct line_cost *first, *end;
};

static bool is_in_body(const struct line_cost *row, const char *file, uint32_t first_line)
{
    return row->file && strcmp(row->file, file) == 0 && row->line >= first_line &&
           !row->inlined_from;
}

static void add_line(struct annotation *annotation, struct source_cache *sources, const char *file,
                     uint32_t line, const struct line_cost *cost)
{
    array_push(&annotation->lines,
               (struct annotated_line){file, line, source_text(sources, file, line), cost});
}

static void add_body(struct annotation *annotation, struct source_cache *sources,
                     struct row_span rows, uint32_t first, bool is_declared)
{
    const char *file = annotation->file;
    const size_t available = annotation->source->line_count;
    uint32_t next = first, last = first;
    for (const struct line_cost *row = rows.first; row < rows.end; row++) {
        if (!is_in_body(row, file, first))
            continue;
        for (; next < row->line && next <= available; next++)
            add_line(annotation, sources, file, next, NULL);
        add_line(annotation, sources, file, row->line, row);
        last = row->line;
        next = last + 1;
    }
    if (is_declared && last <= available)
        last = last_body_line(sources, file, first, last);
    for (; next >= first && next <= last && next <= available; next++)
        add_line(annotation, sources, file, next, NULL);
}

struct annotation annotate_function(const struct line_costs *costs, struct source_cache *sources,
                                    uint32_t function)
{
    const struct function *owner = &costs->profile->functions.items[function];
    struct row_span rows = {0};
    if (costs->rows.count)
        rows = (struct row_span){costs->rows.items + costs->first_row[function],
                                 costs->rows.items + costs->first_row[function + 1]};
    struct annotation annotation = {.file = owner->line ? owner->file : NULL};
    uint32_t first = owner->line;
    const bool is_declared = annotation.file != NULL;
    /* Assembly has lines but no declarations. */
    for (const struct line_cost *row = rows.first; row != rows.end && !annotation.file; row++)
        if (row->line && row->file) {
            annotation.file = row->file;
            first = row->line;
        }
    if (annotation.file) {
        annotation.source = source_open(sources, annotation.file);
        annotation.stale = source_is_newer(annotation.source, costs->profile, owner->image);
        add_body(&annotation, sources, rows, first, is_declared);
    }
    annotation.body_count = annotation.lines.count;
    for (const struct line_cost *row = rows.first; row != rows.end; row++)
        if (!annotation.file || !is_in_body(row, annotation.file, first))
            add_line(&annotation, sources, row->file, row->line, row);
    return annotation;
}
