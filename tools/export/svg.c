/* svg.c: a flame graph of the first event, as a picture that needs no script. Each frame is as wide
 * as its total, and has its figures in a tooltip. */
#include "base/escape.h"
#include "base/utf8.h"
#include "export/formats.h"
#include "profile/analysis/call_tree.h"
#include "view/header.h"
#include "view/measures.h"

/* In pixels. */
enum { WIDTH = 1200, MARGIN = 10, HEADING = 52, ROW = 17, TEXT_INSET = 3, TEXT_BASE = 12 };
enum { GRAPH_WIDTH = WIDTH - 2 * MARGIN };
static const double character = 6.7, narrowest = 0.2;

/* Spires thinner than this end at the top of the others, so as not to leave the picture empty. */
static const double narrowest_spire = 2;

enum { LEAST_COLUMNS = 3, TITLE_COLUMNS = 130, TOOLTIP_COLUMNS = 400 };

struct flame {
    struct output *out;
    const struct request *request;
    const struct event *event;
    struct call_tree tree;
    double *sizes; /* By node, in the event's raw unit. */
    double whole;  /* Of the roots. */
    uint32_t rows;
};

/* As XML, cut to `columns`. */
static void put_text(struct output *out, const char *text, size_t columns)
{
    char *escaped = escaped_copy(text);
    const bool is_cut = escaped_width(text) > columns;
    size_t used = is_cut; /* By the ellipsis. */
    for (const char *at = escaped, *end = at + strlen(at); at < end;) {
        uint32_t code = 0;
        const size_t size = utf8_decode(at, (size_t)(end - at), &code);
        used += character_width(code);
        if (!size || used > columns)
            break;
        if (code == 0xfffe || code == 0xffff) /* Valid UTF-8, but not valid XML. */
            put_string(out, "\xef\xbf\xbd");
        else if (code == '<' || code == '>' || code == '&')
            put_format(out, "&#%u;", code);
        else
            put_bytes(out, at, size);
        at += size;
    }
    put_string(out, is_cut ? "…" : "");
    free(escaped);
}

/* Functions without a symbol differ only in their ends: [libfoo.so+0x1a2b0]. */
static void put_label(struct output *out, const char *label, size_t columns)
{
    const char *offset = *label == '[' ? strrchr(label, '+') : NULL;
    if (offset && escaped_width(label) > columns && escaped_width(offset) < columns) {
        char *file = format_string("%.*s", (int)(offset - label), label);
        put_text(out, file, columns - escaped_width(offset));
        put_text(out, offset, columns);
        free(file);
    } else {
        put_text(out, label, columns);
    }
}

/* Warm for the program and cool for libraries, with a shade that is the same for a name in every
 * graph. */
static void put_color(const struct flame *flame, uint32_t id)
{
    const struct profile *profile = flame->request->profile;
    const struct function *function = &profile->functions.items[id];
    uint32_t hash = 2166136261U;
    for (const char *at = function->name; *at; at++)
        hash = (hash ^ (uint8_t)*at) * 16777619U;
    const unsigned hue = hash >> 26, light = hash >> 21 & 31; /* Below 64 and 32. */
    if (function->image == NO_ID)
        put_string(flame->out, "#d5d8dc");
    else if (profile->images.items[function->image].flags & CPROF_MODULE_PROGRAM)
        put_format(flame->out, "#%02x%02x%02x", 252, 150 + hue, 88 + light);
    else
        put_format(flame->out, "#%02x%02x%02x", 130 + light, 185 + hue / 2, 242);
}

static void put_amount(const struct flame *flame, const char *title, struct amount amount)
{
    const struct event *event = flame->event;
    put_format(flame->out, "\n%s %s", title,
               event_text(event, event_value(event, amount.value)).text);
    if (!event->exact && amount.hits)
        put_format(flame->out, " ±%s", event_text(event, event_error(event, amount)).text);
    put_format(flame->out, " (%s)", percent_text(event_percent(event, amount.value) / 100).text);
}

static void put_tooltip(const struct flame *flame, uint32_t id)
{
    const struct tree_node *node = &flame->tree.nodes.items[id];
    const struct tree_amounts *amounts = tree_amounts(&flame->tree, id, SIDE_NOW, 0);
    const bool inverted = flame->request->inverted;
    put_string(flame->out, "<title>");
    put_text(flame->out, flame->request->labels[node->function], TOOLTIP_COLUMNS);
    if (inverted || flame->request->profile->summary.totals_known)
        put_amount(flame, inverted ? "by this path" : "total", amounts->total);
    if (!inverted && !flame->event->from_contexts)
        put_amount(flame, "self", amounts->self);
    if (node->counts[SIDE_NOW].is_known)
        put_format(flame->out, "\ncalls %s, call_seqs %s",
                   count_text(node->counts[SIDE_NOW].calls).text,
                   count_text(node->counts[SIDE_NOW].call_seqs).text);
    put_string(flame->out, "</title>");
}

static double width_of(const struct flame *flame, uint32_t id)
{
    return flame->whole > 0 ? flame->sizes[id] / flame->whole * GRAPH_WIDTH : 0;
}

static void put_frame(const struct flame *flame, uint32_t id, double x, const char *label)
{
    const struct tree_node *node = &flame->tree.nodes.items[id];
    const uint32_t row = flame->request->inverted ? node->depth : flame->rows - 1 - node->depth;
    const double width = width_of(flame, id), room = (width - 2 * TEXT_INSET) / character;
    const unsigned y = HEADING + row * ROW;
    put_string(flame->out, "<g>");
    put_tooltip(flame, id);
    put_format(flame->out, "<rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" fill=\"", x, y,
               width > 2 ? width - 0.5 : width, ROW - 1);
    put_color(flame, node->function);
    put_string(flame->out, "\"/>");
    if (room >= LEAST_COLUMNS) {
        put_format(flame->out, "<text x=\"%.2f\" y=\"%u\">", x + TEXT_INSET, y + TEXT_BASE);
        put_label(flame->out, label, (size_t)room);
        put_string(flame->out, "</text>");
    }
    put_string(flame->out, "</g>\n");
}

static void put_frames(const struct flame *flame)
{
    const struct profile *profile = flame->request->profile;
    char **labels = function_labels(profile, false);
    double *next_x = allocate(flame->rows + 1, sizeof *next_x); /* By depth. */
    next_x[0] = MARGIN;
    for (uint32_t id = 0; id < flame->tree.nodes.count;) {
        const struct tree_node *node = &flame->tree.nodes.items[id];
        const double x = next_x[node->depth];
        next_x[node->depth] += width_of(flame, id);
        if (width_of(flame, id) < narrowest || node->depth == flame->rows) {
            id = node->end;
            continue;
        }
        next_x[node->depth + 1] = x;
        put_frame(flame, id++, x, labels[node->function]);
    }
    for (size_t id = 0; id < profile->functions.count; id++)
        free(labels[id]);
    free((void *)labels);
    free(next_x);
}

/* A picture cannot show less than nothing, as memory that shrank is. */
static void measure(struct flame *flame)
{
    const struct call_tree *tree = &flame->tree;
    flame->sizes = allocate(tree->nodes.count, sizeof *flame->sizes);
    for (uint32_t id = (uint32_t)tree->nodes.count; id-- > 0;) {
        const struct tree_amounts *amounts = tree_amounts(tree, id, SIDE_NOW, 0);
        const bool is_leaf = tree->nodes.items[id].end == id + 1;
        const int64_t own = (int64_t)(is_leaf ? amounts->total : amounts->self).value;
        const uint32_t parent = tree->nodes.items[id].parent;
        flame->sizes[id] += own > 0 ? (double)own : 0;
        *(parent == NO_ID ? &flame->whole : &flame->sizes[parent]) += flame->sizes[id];
    }
    for (uint32_t id = 0; id < tree->nodes.count; id++)
        if (width_of(flame, id) >= (tree->nodes.items[id].depth ? narrowest_spire : narrowest) &&
            tree->nodes.items[id].depth >= flame->rows)
            flame->rows = tree->nodes.items[id].depth + 1;
}

static void put_heading(const struct flame *flame)
{
    struct output *out = flame->out, command = {0};
    const unsigned height = HEADING + flame->rows * ROW + MARGIN;
    put_format(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
               "viewBox=\"0 0 %d %u\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" "
               "font-size=\"11\" fill=\"#1b1d21\">\n"
               "<style>g:hover rect { stroke: #1b1d21 }</style>\n"
               "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
               "<text x=\"%d\" y=\"22\" font-size=\"14\" font-weight=\"bold\">",
               WIDTH, height, WIDTH, height, MARGIN);
    put_command(&command, flame->request->profile);
    put_text(out, output_text(&command), TITLE_COLUMNS);
    output_free(&command);
    put_format(out, "</text>\n<text x=\"%d\" y=\"40\" fill=\"#555\">%s: ", MARGIN,
               flame->event->name);
    if (flame->rows)
        put_format(out, "%s. %s The program is orange, and libraries are blue.",
                   event_text(flame->event, flame->whole * flame->event->scale).text,
                   flame->request->inverted ? "Each function that ran is above its callers."
                                            : "Each function stands on its caller.");
    else
        put_string(out, "no stack to show.");
    put_string(out, "</text>\n");
}

bool write_svg(struct output *out, const struct request *request, struct error *error)
{
    const struct profile *profile = request->profile;
    if (!profile->events.count)
        return fail(error, "a flame graph is made of samples, and this profile has no events; for "
                           "its counts, try --format dot");
    struct tree_options options = {request->selection->function_shown, request->labels,
                                   .by_label = !request->inverted, .inverted = request->inverted};
    /* A filter leaves less than the whole to fill the width. */
    if (request->selection->functions.count == profile->functions.count &&
        !profile->events.items[0].left_out.value)
        options.least_share = narrowest / GRAPH_WIDTH / 2;
    struct flame flame = {out, request, profile->events.items,
                          .tree = call_tree_make(profile, &options)};
    measure(&flame);
    put_heading(&flame);
    put_frames(&flame);
    put_string(out, "</svg>\n");
    call_tree_free(&flame.tree);
    free(flame.sizes);
    return true;
}
