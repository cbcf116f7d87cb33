/* labels.c: what tables call each function. */
#include "base/path.h"
#include "object/names.h"
#include "view/request.h"

enum { LABEL_WIDTH = 60, FOLDED_NAMES_SHOWN = 3 };

/* Ever longer ways to tell a function from its namesakes. */
enum detail { BY_FILE_NAME, BY_PATH, BY_IMAGE, BY_NUMBER, DETAILS };

static char *qualified(const struct profile *profile, uint32_t id, const char *name,
                       enum detail detail)
{
    const struct function *function = &profile->functions.items[id];
    const char *image =
        function->image == NO_ID ? "?" : profile->images.items[function->image].name;
    const char *file = function->file;
    if (file && detail != BY_PATH)
        file = last_component(file);
    if (detail == BY_NUMBER)
        return format_string("%s (%s #%u)", name, image, id);
    if (detail != BY_IMAGE && file)
        return format_string("%s (%s:%u)", name, file, function->line);
    bool has_unit = detail != BY_IMAGE && function->unit && *function->unit;
    return format_string("%s (%s)", name, has_unit ? function->unit : image);
}

struct namesake {
    uint32_t function;
    char *label;
};

static int compare_labels(const void *left, const void *right)
{
    const struct namesake *a = left, *b = right;
    return strcmp(a->label, b->label);
}

/* Gives their labels to the namesakes that `detail` tells apart. Returns how many are left. */
static size_t tell_apart(const struct profile *profile, char **labels, struct namesake *namesakes,
                         size_t count, enum detail detail)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t id = namesakes[i].function;
        namesakes[i].label = qualified(profile, id, labels[id], detail);
    }
    qsort(namesakes, count, sizeof *namesakes, compare_labels);
    size_t left = 0;
    bool like_previous = false;
    for (size_t i = 0; i < count; i++) {
        struct namesake namesake = namesakes[i];
        bool like_next = i + 1 < count && strcmp(namesake.label, namesakes[i + 1].label) == 0;
        if (like_previous || like_next) {
            free(namesake.label);
            namesakes[left++].function = namesake.function;
        } else {
            free(labels[namesake.function]);
            labels[namesake.function] = namesake.label;
        }
        like_previous = like_next;
    }
    return left;
}

/* Replaces a label with "label (also other, another)". */
static void add_folded_names(char **label, const struct function *function, bool whole)
{
    struct output text = {0};
    put_format(&text, "%s (also", *label);
    size_t count = 0;
    const char *names = function->folded_names;
    for (char *name; (name = next_folded_name(&names)); free(name)) {
        if (count++ >= FOLDED_NAMES_SHOWN)
            continue;
        char **shortened = shorten_names((const char *[]){name}, 1, whole ? SIZE_MAX : LABEL_WIDTH);
        put_format(&text, "%s %s", count > 1 ? "," : "", shortened[0]);
        free(shortened[0]);
        free((void *)shortened);
    }
    if (count > FOLDED_NAMES_SHOWN)
        put_format(&text, " and %zu more", count - FOLDED_NAMES_SHOWN);
    free(*label);
    *label = format_string("%s)", output_text(&text));
    output_free(&text);
}

char **function_labels(const struct profile *profile, bool whole)
{
    size_t count = profile->functions.count, namesake_count = 0;
    const char **names = allocate(count, sizeof *names);
    struct namesake *namesakes = allocate(count, sizeof *namesakes);
    for (uint32_t id = 0; id < count; id++) {
        names[id] = profile->functions.items[id].name;
        if (profile->functions.items[id].shares_name)
            namesakes[namesake_count++].function = id;
    }
    char **labels = shorten_names(names, count, whole ? SIZE_MAX : LABEL_WIDTH);
    for (enum detail detail = 0; detail < DETAILS; detail++)
        namesake_count = tell_apart(profile, labels, namesakes, namesake_count, detail);
    for (size_t id = 0; id < count; id++)
        if (profile->functions.items[id].folded_names)
            add_folded_names(&labels[id], &profile->functions.items[id], whole);
    free(namesakes);
    free(names);
    return labels;
}
