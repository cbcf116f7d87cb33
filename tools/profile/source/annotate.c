#include "profile/source/annotate.h"

#include <string.h>

/* Debug information does not say where a function ends, so its closing brace is sought. */
enum { FARTHEST_BRACE = 5000, LONGEST_HEADING = 50 };

struct row_span {
    const struct line_cost *first, *end;
};

static bool is_in_body(const struct line_cost *row, const char *file, uint32_t first_line)
{
    return row->file && strcmp(row->file, file) == 0 && row->line >= first_line &&
           !row->inlined_from;
}

static bool closes_function(const char *text, size_t function_indent, bool is_first_line)
{
    const size_t indent = strspn(text, " ");
    if (is_first_line)
        return strchr(text, '{') && strrchr(text, '}') > strrchr(text, '{');
    return indent <= function_indent && text[indent] == '}';
}

/* A function that a macro defines has no braces of its own. */
static bool opens_brace(struct source_cache *sources, const char *file, uint32_t first)
{
    const char *text;
    for (uint32_t line = first;
         line - first < LONGEST_HEADING && (text = source_text(sources, file, line)); line++) {
        if (strchr(text, '{'))
            return true;
        if (!*text || text[strlen(text) - 1] == ';')
            return false;
    }
    return false;
}

static uint32_t last_body_line(struct source_cache *sources, const char *file, uint32_t first,
                               uint32_t last_with_cost)
{
    const size_t indent = strspn(source_text(sources, file, first), " ");
    if (!opens_brace(sources, file, first))
        return last_with_cost;
    const char *text;
    for (uint32_t line = last_with_cost;
         line - last_with_cost < FARTHEST_BRACE && (text = source_text(sources, file, line));
         line++)
        if (closes_function(text, indent, line == first))
            return line;
    return last_with_cost;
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
