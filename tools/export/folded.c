/* folded.c: a line for each stack, "main;parse;read 1200", for flame-graph tools and speedscope. */
#include "base/escape.h"
#include "export/formats.h"
#include "profile/analysis/call_tree.h"

enum { NS_PER_US = 1000 };

/* A semicolon would start a frame, and a last word that is a number would be read as a count. */
static char *frame_name(const char *label)
{
    char *escaped = escaped_copy(label);
    struct output name = {0};
    for (const char *at = escaped; *at; at++) {
        if (*at == ';' || (*at == ' ' && !at[1 + strspn(at + 1, "0123456789.")]))
            put_format(&name, "\\x%02x", (unsigned)*at);
        else
            put_char(&name, *at);
    }
    char *copy = copy_string(output_text(&name));
    output_free(&name);
    free(escaped);
    return copy;
}

bool write_folded(struct output *out, const struct request *request, struct error *error)
{
    const struct profile *profile = request->profile;
    if (!profile->events.count)
        return fail(error, "folded stacks are made of samples, and this profile has no events; "
                           "for its counts, try --format dot");
    const uint64_t unit = profile->events.items[0].is_time ? NS_PER_US : 1;
    struct call_tree tree = call_tree_make(
        profile, &(struct tree_options){request->selection->function_shown, request->labels,
                                        .by_label = true, .inverted = request->inverted});
    char **names = (char **)allocate(profile->functions.count, sizeof *names); /* Once needed. */
    size_t *ends = allocate(tree.nodes.count, sizeof *ends); /* Of each node's part of `stack`. */
    struct output stack = {0};
    output_make_room(&stack, 1);
    for (uint32_t id = 0; id < tree.nodes.count && !out->failure; id++) {
        const struct tree_node *node = &tree.nodes.items[id];
        if (!names[node->function])
            names[node->function] = frame_name(request->labels[node->function]);
        stack.size = node->parent == NO_ID ? 0 : ends[node->parent];
        put_string(&stack, node->parent == NO_ID ? "" : ";");
        put_string(&stack, names[node->function]);
        ends[id] = stack.size;
        const uint64_t self = tree_amounts(&tree, id, SIDE_NOW, 0)->self.value;
        if ((int64_t)self <= 0) /* The format has no negative amounts. */
            continue;
        put_string(out, output_text(&stack));
        put_char(out, ' ');
        put_uint(out, self / unit + (2 * (self % unit) >= unit));
        put_char(out, '\n');
    }
    for (size_t id = 0; id < profile->functions.count; id++)
        free(names[id]);
    free((void *)names);
    free(ends);
    output_free(&stack);
    call_tree_free(&tree);
    return true;
}
