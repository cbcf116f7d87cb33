/* locations.c: the builder's code addresses, with their source lines and inline chains. */
#include "object/object.h"
#include "profile/builder/builder_state.h"
#include "profile/builder/symbolize.h"

uint32_t builder_inlining(struct builder *builder, const struct inlining *inlining)
{
    struct profile *profile = builder->profile;
    struct inlining added = *inlining;
    added.symbol = builder_text(builder, inlining->symbol);
    added.file = builder_text(builder, inlining->file);
    added.call_file = builder_text(builder, inlining->call_file);
    const uint64_t fields[] = {(uintptr_t)added.symbol, (uintptr_t)added.file,
                               (uintptr_t)added.call_file, id_pair(added.line, added.call_line)};
    /* Each field in turn leads from one number to the next, so the last stands for them all. */
    uint32_t key = added.outer;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        key = map_intern(&builder->inlining_keys, fields[i], key,
                         (uint32_t)builder->inlining_keys.count);
    const uint32_t id =
        map_intern(&builder->inlining_ids, key, added.outer, (uint32_t)profile->inlinings.count);
    if (id == profile->inlinings.count) {
        added.name = builder_name(builder, added.symbol);
        array_push(&profile->inlinings, added);
    }
    return id;
}

/* A function that is inlined in itself keeps the name of its row, which may be an alias: glibc's
 * `write` is __GI___libc_write in its debug information. */
static const char *inlined_symbol(struct object *object, uint64_t address,
                                  const struct source_function *inlined,
                                  const struct source_function *outermost)
{
    const char *symbol = inlined->linkage_name ? inlined->linkage_name : inlined->name;
    if (!symbol || inlined->file != outermost->file || inlined->line != outermost->line)
        return symbol ? symbol : "[inlined]";
    const struct symbol *alias = object_symbol_named(object, symbol);
    const struct symbol *host = object_symbol_at(object, address);
    return alias && host && alias->address == host->address ? host->name : symbol;
}

/* The inlining that holds frame `innermost`. */
static uint32_t add_chain(struct builder *builder, const struct location *location,
                          struct source_frames frames, size_t innermost)
{
    struct object *object = builder->profile->images.items[location->image].object;
    uint32_t outer = NO_ID;
    for (size_t host = frames.count - 1; host > innermost; host--) {
        const struct source_function *inlined = &frames.items[host - 1].function;
        const char *symbol = inlined_symbol(object, location->address, inlined,
                                            &frames.items[frames.count - 1].function);
        outer = builder_inlining(builder, &(struct inlining){.symbol = symbol,
                                                             .file = inlined->file,
                                                             .line = inlined->line,
                                                             .call_file = frames.items[host].file,
                                                             .call_line = frames.items[host].line,
                                                             .outer = outer});
    }
    return outer;
}

static void find_line(struct builder *builder, struct location *location)
{
    struct object *object = builder->profile->images.items[location->image].object;
    if (!object)
        return;
    const struct source_frames frames = object_frames_at(object, location->address);
    const size_t innermost = location->is_inlined_call ? 1 : 0;
    if (frames.count <= innermost)
        return;
    location->file = builder_text(builder, frames.items[innermost].file);
    location->line = frames.items[innermost].line;
    location->inlining = add_chain(builder, location, frames, innermost);
}

static uint32_t intern_location(struct builder *builder, struct code_address code,
                                bool is_inlined_call)
{
    struct profile *profile = builder->profile;
    const uint32_t id =
        map_intern(&builder->location_ids, code.address, code.image * 2 + is_inlined_call,
                   (uint32_t)profile->locations.count);
    if (id == profile->locations.count) {
        array_push(&profile->locations, (struct location){.address = code.address,
                                                          .image = code.image,
                                                          .inlining = NO_ID,
                                                          .is_inlined_call = is_inlined_call});
        array_push(&builder->line_was_sought, false);
    }
    return id;
}

uint32_t location_at(struct builder *builder, struct code_address code, enum location_use use)
{
    if (code.image == NO_ID || (use != LOCATION_OF_CODE && !builder->options->site_lines))
        return NO_ID;
    const uint32_t id = intern_location(builder, code, use == LOCATION_OF_INLINED_CALL);
    if (!builder->line_was_sought.items[id]) {
        builder->line_was_sought.items[id] = true;
        find_line(builder, &builder->profile->locations.items[id]);
    }
    return id;
}

uint32_t builder_location(struct builder *builder, uint32_t image, uint64_t address)
{
    return location_at(builder, (struct code_address){image, address}, LOCATION_OF_CODE);
}

/* Where inlining is nested, one address stands for several calls, each within another inlining. */
static uint32_t other_inlined_call(struct builder *builder, uint32_t first, uint32_t inlining)
{
    struct profile *profile = builder->profile;
    const uint32_t id = map_intern(&builder->location_ids, id_pair(first, inlining), NO_ID,
                                   (uint32_t)profile->locations.count);
    if (id == profile->locations.count) {
        const struct location other = {profile->locations.items[first].address,
                                       .image = profile->locations.items[first].image,
                                       .inlining = NO_ID, .is_inlined_call = true};
        array_push(&profile->locations, other);
        array_push(&builder->line_was_sought, true);
    }
    return id;
}

uint32_t builder_known_location(struct builder *builder, const struct location *location)
{
    const struct code_address code = {location->image, location->address};
    uint32_t id = intern_location(builder, code, location->is_inlined_call);
    const struct location *first = &builder->profile->locations.items[id];
    if (location->is_inlined_call && first->file && first->inlining != location->inlining)
        id = other_inlined_call(builder, id, location->inlining);
    struct location *kept = &builder->profile->locations.items[id];
    if (!kept->file && kept->inlining == NO_ID) {
        kept->file = builder_text(builder, location->file);
        kept->line = location->line;
        kept->inlining = location->inlining;
    }
    return id;
}
