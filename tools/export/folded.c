/* folded.c: a line for each stack, "main;parse;read 1200", for flame-graph tools and speedscope. */
#include "base/escape.h"
#include "export/formats.h"
#include "export/stacks.h"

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

struct folder {
    const struct request *request;
    char **names; /* By function, once needed. */
    ARRAY(uint32_t) path;
};

static void put_stack(struct output *out, struct folder *folder, uint32_t node)
{
    const struct node *nodes = folder->request->profile->nodes.items;
    for (; node != NO_ID; node = nodes[node].parent)
        array_push(&folder->path, nodes[node].function);
    while (folder->path.count) {
        uint32_t function = folder->path.items[--folder->path.count];
        if (!folder->names[function])
            folder->names[function] = frame_name(folder->request->labels[function]);
        put_string(out, folder->names[function]);
        put_char(out, folder->path.count ? ';' : ' ');
    }
}

bool write_folded(struct output *out, const struct request *request, struct error *error)
{
    const struct profile *profile = request->profile;
    if (!profile->events.count)
        return fail(error, "folded stacks are made of samples, and this profile has no events; "
                           "for its counts, try --format dot");
    uint64_t unit = profile->events.items[0].is_time ? NS_PER_US : 1;
    struct folder folder = {request, .names = allocate(profile->functions.count, sizeof(char *))};
    bool *kept = stacks_kept(request);
    for (uint32_t node = 0; node < profile->nodes.count && !out->failure; node++) {
        uint64_t self = profile_amount(profile, profile->nodes.items[node].self, 0).value;
        if (!kept[node] || !self)
            continue;
        put_stack(out, &folder, node);
        put_uint(out, self / unit + (2 * (self % unit) >= unit));
        put_char(out, '\n');
    }
    for (size_t id = 0; id < profile->functions.count; id++)
        free(folder.names[id]);
    free(folder.names);
    array_free(&folder.path);
    free(kept);
    return true;
}
