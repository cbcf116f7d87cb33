/* images.c: samples per program and, beneath it, per shared object. */
#include "view/legend.h"
#include "view/measures.h"
#include "view/views.h"

enum { IMAGE_INDENT = 2 };

struct image_row {
    uint32_t program;
    uint32_t image; /* NO_ID for the program's sum. */
    const char *path;
    int64_t program_weight, weight;
    struct amount amounts[PROFILE_EVENTS_MAX];
};

struct image_rows {
    struct image_row *items;
    size_t count, capacity;
};

static int compare_rows(const void *left, const void *right)
{
    const struct image_row *a = left, *b = right;
    if (a->program_weight != b->program_weight)
        return COMPARE(b->program_weight, a->program_weight);
    if (a->program != b->program)
        return COMPARE(a->program, b->program);
    if (a->image == NO_ID || b->image == NO_ID)
        return COMPARE(b->image, a->image);
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : strcmp(a->path, b->path);
}

static const char *path_of(const struct profile *profile, uint32_t image)
{
    return image == NO_ID ? "[unknown program]" : profile->images.items[image].path;
}

static struct image_rows gather_rows(const struct request *request)
{
    const struct profile *profile = request->profile;
    struct image_rows rows = {0};
    bool by_name = request->filter->sort == SORT_NAME;
    size_t sum = 0;
    for (size_t i = 0; i < profile->image_uses.count; i++) {
        const struct image_use *use = &profile->image_uses.items[i];
        if (!request->selection->image_matches[use->image])
            continue;
        if (!rows.count || rows.items[sum].program != use->program) {
            sum = rows.count;
            array_push(&rows, (struct image_row){use->program, NO_ID,
                                                 .path = path_of(profile, use->program)});
        }
        struct image_row row = {use->program, use->image, .path = path_of(profile, use->image)};
        for (size_t event = 0; event < profile->events.count; event++) {
            row.amounts[event] = profile_amount(profile, use->self, event);
            amount_add(&rows.items[sum].amounts[event], row.amounts[event]);
        }
        row.weight = by_name ? 0 : (int64_t)row.amounts[0].value;
        array_push(&rows, row);
    }
    for (size_t i = 0; i < rows.count; i++) {
        sum = rows.items[i].image == NO_ID ? i : sum;
        rows.items[i].program_weight = (int64_t)rows.items[sum].amounts[0].value;
    }
    array_sort(&rows, compare_rows);
    return rows;
}

/* Returns how many images --top left out. */
static size_t print_rows(struct table *table, const struct request *request, struct image_rows rows)
{
    const struct profile *profile = request->profile;
    size_t top = request->filter->top ? request->filter->top : SIZE_MAX, images = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const struct image_row *row = &rows.items[i];
        bool is_sum = row->image == NO_ID, fits = images < top;
        images += !is_sum;
        if (!fits || (is_sum && table->style->csv))
            continue;
        table->row_tone = is_sum ? TONE_STRONG : TONE_PLAIN;
        for (size_t event = 0; event < profile->events.count; event++)
            cells_amount(table, &profile->events.items[event], &row->amounts[event]);
        cell_text(table, path_of(profile, row->program));
        table->indent = is_sum ? 0 : IMAGE_INDENT;
        cell_text(table, row->path);
        table_end_row(table);
    }
    return images > top ? images - top : 0;
}

bool print_images(struct output *out, const struct request *request, const char *name,
                  struct error *error)
{
    (void)name, (void)error;
    const struct style *style = &request->style;
    struct image_rows rows = gather_rows(request);
    print_heading(out, style, "Programs and shared objects");
    struct table table = table_start(out, style);
    add_measure_columns(&table, request->profile, "self", SHOW_USUAL | SHOW_SAMPLES);
    table_add_column(&table, (struct column){.key = "program"});
    table_add_column(&table, (struct column){"image", .key = "path", .left = true});
    size_t hidden = 0;
    while (table_next_pass(&table))
        hidden = print_rows(&table, request, rows);
    print_more_not_shown(out, style, hidden);
    if (rows.count)
        print_legend(out, style,
                     "A program's row sums those indented beneath it: its own code, and each "
                     "shared object that it used.");
    else
        print_paragraph(out, style, "No program or shared object matches.");
    array_free(&rows);
    return true;
}
