/* identity.c: decides which pieces of code are one source function.
 *
 * Copies from one source file are. Within one process anything else is another function, even with
 * the same symbol. Across processes, where directories may differ, the closest match is taken. */
#include "base/path.h"
#include "object/names.h"
#include "profile/builder/builder_state.h"

#include <string.h>

/* So that a symbol shared by very many functions costs no more than linear time. */
enum { CANDIDATES_MAX = 4096 };

const char *builder_name(struct builder *builder, const char *symbol)
{
    if (builder->options->no_demangle || !is_mangled_symbol(symbol))
        return symbol;
    char *readable = demangle(symbol);
    const char *name = builder_text(builder, readable);
    free(readable);
    return name;
}

/* The first function with this interned symbol, or NO_ID; `next_alike` leads to the others. */
static uint32_t first_alike(const struct builder *builder, const char *symbol)
{
    return map_get(&builder->symbol_chains, (uintptr_t)symbol, 0);
}

void builder_function_image(struct builder *builder, uint32_t function, uint32_t image)
{
    if (image == NO_ID)
        return;
    const uint32_t fresh = (uint32_t)builder->copies.count;
    if (map_intern(&builder->copy_ids, function, image, fresh) != fresh)
        return;
    struct function_state *state = &builder->functions.items[function];
    array_push(&builder->copies, (struct function_copy){image, state->first_copy});
    state->first_copy = fresh;
}

static bool is_in_this_input(const struct builder *builder, uint32_t function)
{
    uint32_t copy = builder->functions.items[function].first_copy;
    for (size_t seen = 0; copy != NO_ID && seen < CANDIDATES_MAX; seen++) {
        const struct function_copy *in = &builder->copies.items[copy];
        if (builder->images.items[in->image].last_input == builder->profile->inputs.count)
            return true;
        copy = in->next;
    }
    return false;
}

static const char *image_path(const struct builder *builder, uint32_t image)
{
    return image == NO_ID ? "" : builder->profile->images.items[image].path;
}

/* 0 if they are two functions; otherwise higher for a closer match. */
static size_t likeness(const struct builder *builder, uint32_t id, const struct function *added)
{
    const struct function *known = &builder->profile->functions.items[id];
    if (known->ordinal != added->ordinal || known->has_symbol != added->has_symbol)
        return 0;
    const bool have_files = known->file && added->file;
    if (have_files && known->file == added->file)
        return SIZE_MAX;
    if (known->unit != added->unit)
        return 0;
    const bool same_image = added->image == NO_ID
                                ? known->image == NO_ID
                                : map_get(&builder->copy_ids, id, added->image) != NO_ID;
    if (same_image && !have_files)
        return SIZE_MAX - 1;
    /* An offset means nothing in another build. */
    if (!added->has_symbol && added->address)
        return 0;
    if (is_in_this_input(builder, id))
        return 0;
    if (!have_files)
        return 1 + shared_path_suffix(image_path(builder, known->image),
                                      image_path(builder, added->image));
    if (strcmp(last_component(known->file), last_component(added->file)) != 0)
        return 0;
    return 1 + shared_path_suffix(known->file, added->file);
}

static uint32_t closest(const struct builder *builder, const struct function *added)
{
    uint32_t best = NO_ID;
    size_t best_likeness = 0;
    uint32_t id = first_alike(builder, added->symbol);
    for (size_t seen = 0; id != NO_ID && seen < CANDIDATES_MAX; seen++) {
        const size_t how_like = likeness(builder, id, added);
        if (how_like > best_likeness) {
            best = id;
            best_likeness = how_like;
        }
        id = builder->functions.items[id].next_alike;
    }
    return best;
}

static uint32_t append(struct builder *builder, struct function *added)
{
    struct profile *profile = builder->profile;
    const uint32_t id = (uint32_t)profile->functions.count;
    added->name = builder_name(builder, added->symbol);
    array_push(&profile->functions, *added);
    array_push(&builder->functions, (struct function_state){NO_ID, NO_ID, false});
    const uint32_t first = map_intern(&builder->symbol_chains, (uintptr_t)added->symbol, 0, id);
    if (first != id) {
        builder->functions.items[id].next_alike = builder->functions.items[first].next_alike;
        builder->functions.items[first].next_alike = id;
    }
    return id;
}

/* A copy may know what the first one met did not. */
static void complete(struct function *known, const struct function *added)
{
    if (!known->file) {
        known->file = added->file;
        known->line = added->line;
    }
    if (!known->address && added->address) {
        known->image = added->image;
        known->address = added->address;
        known->size = added->size;
    }
}

uint32_t builder_function(struct builder *builder, const struct function *function)
{
    struct function added = {
        .symbol = builder_text(builder, function->symbol),
        .file = builder_text(builder, function->file),
        .unit = builder_text(builder, function->unit),
        .line = function->line,
        .ordinal = function->ordinal,
        .image = function->image,
        .address = function->address,
        .size = function->size,
        .has_symbol = function->has_symbol,
        .base = NO_ID,
    };
    uint32_t id = closest(builder, &added);
    if (id == NO_ID)
        id = append(builder, &added);
    else
        complete(&builder->profile->functions.items[id], &added);
    struct function *kept = &builder->profile->functions.items[id];
    kept->calls_inexact |= function->calls_inexact;
    if (!kept->folded_symbols)
        kept->folded_symbols = builder_text(builder, function->folded_symbols);
    builder_function_image(builder, id, added.image);
    return id;
}

void list_function_images(struct builder *builder)
{
    struct profile *profile = builder->profile;
    for (size_t id = 0; id < profile->functions.count; id++) {
        struct function *function = &profile->functions.items[id];
        const size_t start = profile->lists.count;
        if (function->image != NO_ID)
            array_push(&profile->lists, function->image);
        const size_t others = profile->lists.count;
        for (uint32_t copy = builder->functions.items[id].first_copy; copy != NO_ID;
             copy = builder->copies.items[copy].next)
            if (builder->copies.items[copy].image != function->image)
                array_push(&profile->lists, builder->copies.items[copy].image);
        /* The chain has the latest first. */
        for (size_t low = others, high = profile->lists.count; low + 1 < high; low++, high--) {
            const uint32_t image = profile->lists.items[low];
            profile->lists.items[low] = profile->lists.items[high - 1];
            profile->lists.items[high - 1] = image;
        }
        function->images =
            (struct id_list){(uint32_t)start, (uint32_t)(profile->lists.count - start)};
    }
}
