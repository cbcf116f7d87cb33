#include "view/line_labels.h"

#include "base/path.h"
#include "object/names.h"
#include "object/object.h"

enum { INLINED_WIDTH = 40, MISSING_FILES_NAMED = 1 };

static uint32_t text_id(struct string_pool *pool, const char *text)
{
    return string_id(pool, text, strlen(text));
}

void line_labels_add(struct line_labels *labels, const char *file, const char *inlined_from)
{
    string_intern(&labels->names, inlined_from);
    const size_t known = labels->paths.texts.count;
    if (!file || text_id(&labels->paths, file) < known)
        return;
    const uint32_t tail = text_id(&labels->tails, last_component(file));
    if (tail == labels->tail_uses.count)
        array_push(&labels->tail_uses, 0);
    labels->tail_uses.items[tail]++;
}

void line_labels_finish(struct line_labels *labels)
{
    labels->short_names = shorten_names((const char *const *)labels->names.texts.items,
                                        labels->names.texts.count, INLINED_WIDTH);
}

void line_labels_free(struct line_labels *labels)
{
    for (size_t i = 0; i < labels->names.texts.count; i++)
        free(labels->short_names[i]);
    free((void *)labels->short_names);
    string_pool_free(&labels->paths);
    string_pool_free(&labels->names);
    string_pool_free(&labels->tails);
    array_free(&labels->tail_uses);
}

const char *file_label(struct line_labels *labels, const char *file)
{
    return labels->tail_uses.items[text_id(&labels->tails, last_component(file))] > 1
               ? file
               : last_component(file);
}

const char *inlined_label(struct line_labels *labels, const char *inlined_from)
{
    return labels->short_names[text_id(&labels->names, inlined_from)];
}

void add_line_columns(struct table *table)
{
    table_add_column(table, (struct column){.title = "line", .left = true});
    table_add_column(table, (struct column){.key = "file"});
    table_add_column(table, (struct column){.key = "line"});
    table_add_column(table, (struct column){.title = "function", .key = "function", .left = true});
    table_add_column(table, (struct column){.key = "inlined_from"});
}

void cells_line(struct table *table, const struct request *request, struct line_labels *labels,
                const struct line_cost *row)
{
    char *place = !row->file  ? NULL
                  : row->line ? format_string("%s:%u", file_label(labels, row->file), row->line)
                              : format_string("%s:?", file_label(labels, row->file));
    cell_text(table, place);
    free(place);
    cell_text(table, row->file);
    cell_id(table, row->line);
    if (table->style->csv) {
        cell_text(table, request->profile->functions.items[row->function].name);
    } else if (row->inlined_from) {
        char *both = format_string("%s in %s", inlined_label(labels, row->inlined_from),
                                   request->labels[row->function]);
        cell_text(table, both);
        free(both);
    } else {
        cell_text(table, request->labels[row->function]);
    }
    cell_text(table, row->inlined_from);
}

/* Takes over `text`. */
static void print_remark(struct output *out, const struct request *request, char *text)
{
    print_paragraph(out, &request->style, text);
    free(text);
}

void warn_about_source(struct output *out, const struct request *request,
                       struct source_warnings *warnings, struct source_cache *sources,
                       const char *file, uint32_t image)
{
    const size_t known = warnings->seen.texts.count;
    if (!file || text_id(&warnings->seen, file) < known)
        return;
    const struct source_file *source = source_open(sources, file);
    if (source_is_newer(source, request->profile, image))
        print_remark(out, request,
                     format_string(
                         "Warning: %s is newer than %s, so its lines may not be the ones that ran.",
                         source->path, request->profile->images.items[image].name));
    if (!source->path && warnings->missing++ < MISSING_FILES_NAMED)
        print_remark(
            out, request,
            format_string("No text for %s: %s. If the source has moved, add --source-dir DIR.",
                          file, source->problem));
}

void finish_source_warnings(struct output *out, const struct request *request,
                            struct source_warnings *warnings)
{
    if (warnings->missing > MISSING_FILES_NAMED) {
        const size_t more = warnings->missing - MISSING_FILES_NAMED;
        print_remark(out, request,
                     format_string("Nor is there text for %zu more source file%s.", more,
                                   more == 1 ? "" : "s"));
    }
    string_pool_free(&warnings->seen);
}

void print_missing_lines(struct output *out, const struct request *request,
                         const struct ranked_lines *lines)
{
    const struct profile *profile = request->profile;
    bool *named = allocate(profile->images.count, sizeof *named);
    struct output names = {0};
    for (size_t i = 0; i < lines->rows.count; i++) {
        const struct line_cost *row = lines->rows.items[i];
        if (row->file || row->image == NO_ID || named[row->image])
            continue;
        named[row->image] = true;
        const struct image *image = &profile->images.items[row->image];
        if (image->object && !(image->flags & CPROF_MODULE_NO_FILE) &&
            !object_has_debug_info(image->object))
            put_format(&names, "%s%s", names.size ? ", " : "", image->name);
    }
    if (names.size)
        print_remark(
            out, request,
            format_string(
                "No lines for %s: there is no debug information. Compile with -g, install the "
                "debug package, or add --debug-dir DIR.",
                output_text(&names)));
    output_free(&names);
    free(named);
}
