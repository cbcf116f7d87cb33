#include "profile/builder/symbolize.h"

#include "base/path.h"
#include "object/object.h"
#include "profile/builder/builder_state.h"

#include <inttypes.h>
#include <string.h>

/* So that a name shared by very many statics costs no more than linear time. */
enum { ORDINALS_MAX = 1024 };

/* The questions that `code_functions` remembers answers to. The first two are enum part_clones. */
enum question { AROUND_FOLDED, AROUND_PARTS_KEPT, PG_HOOK, HOOK, IMPORT_CALLED, QUESTIONS };

static uint32_t question_key(uint32_t image, enum question question)
{
    return image * QUESTIONS + question;
}

static uint32_t recall(const struct builder *builder, struct code_address code,
                       enum question question)
{
    return map_get(&builder->code_functions, code.address, question_key(code.image, question));
}

static uint32_t remember(struct builder *builder, struct code_address code, enum question question,
                         uint32_t function)
{
    return map_intern(&builder->code_functions, code.address, question_key(code.image, question),
                      function);
}

static struct object *object_to_search(struct builder *builder, uint32_t image)
{
    if (image == NO_ID)
        return NULL;
    builder->images.items[image].was_searched = true;
    return builder->profile->images.items[image].object;
}

static const struct symbol *symbol_at(struct builder *builder, struct code_address code)
{
    struct object *object = object_to_search(builder, code.image);
    return object ? object_symbol_at(object, code.address) : NULL;
}

/* Address 0 stands for all of the image's code that has neither a symbol nor an unwind table. */
static uint32_t nameless_function(struct builder *builder, struct code_address code, uint64_t size)
{
    const struct image *image =
        code.image == NO_ID ? NULL : &builder->profile->images.items[code.image];
    const char *label = image ? image->name : "unknown";
    if (image && image->flags & CPROF_MODULE_PROGRAM)
        builder->images.items[code.image].lacked_symbol = true;
    char *name = code.address    ? format_string("[%s+0x%" PRIx64 "]", label, code.address)
                 : *label == '[' ? copy_string(label)
                                 : format_string("[%s]", label);
    const uint32_t id = builder_function(
        builder, &(struct function){
                     .symbol = name, .image = code.image, .address = code.address, .size = size});
    free(name);
    return id;
}

static struct symbol bounds_around(struct builder *builder, struct code_address code)
{
    struct object *object = object_to_search(builder, code.image);
    return object ? object_nameless_at(object, code.address) : (struct symbol){0};
}

/* For a function with hooks, which has a row of its own even where its bounds are unknown. */
static uint32_t nameless_hooked(struct builder *builder, struct code_address code)
{
    const struct symbol bounds = bounds_around(builder, code);
    if (code.image != NO_ID)
        builder->images.items[code.image].lacked_symbol = true;
    code.address = bounds.size ? bounds.address : code.address;
    return nameless_function(builder, code, bounds.size);
}

static bool same_text(const char *first, const char *second)
{
    return first == second || (first && second && !strcmp(first, second));
}

static uint32_t rank_among_namesakes(struct builder *builder, uint32_t image,
                                     const struct symbol *symbol)
{
    char *key = format_string("%s/%s", symbol->file ? symbol->file : "", symbol->name);
    const uint64_t name = id_pair(image, string_id(&builder->keys, key, strlen(key)));
    free(key);
    const uint32_t place = (uint32_t)symbol->address & INT32_MAX;
    uint32_t ordinal = 0;
    while (ordinal < ORDINALS_MAX && map_intern(&builder->ordinals, name, ordinal, place) != place)
        ordinal++;
    return ordinal < ORDINALS_MAX ? ordinal : place;
}

/* Without debug information only their addresses tell apart statics of two files of one name. They
 * are numbered in address order, so that every profile of a build agrees, whichever of them ran. */
static uint32_t ordinal_of(struct builder *builder, uint32_t image, const struct symbol *symbol,
                           bool is_clone)
{
    const char *renamed = strstr(symbol->name, ".lto_priv.");
    if (renamed)
        return (uint32_t)strtoul(renamed + strlen(".lto_priv."), NULL, 10);
    if (is_clone)
        return 0;
    if (!builder->images.items[image].has_ordinals) {
        builder->images.items[image].has_ordinals = true;
        const struct symbol_list symbols = object_symbols(object_to_search(builder, image));
        for (size_t i = 0; i < symbols.count; i++)
            if (symbols.items[i].local && !symbols.items[i].plt)
                rank_among_namesakes(builder, image, &symbols.items[i]);
    }
    return rank_among_namesakes(builder, image, symbol);
}

/* The symbol that `clone` was made from, if it is still there. */
static const struct symbol *original_of(struct object *object, const struct symbol *clone,
                                        const char *name)
{
    const struct symbol *original = object_symbol_named(object, name);
    if (!original)
        return NULL;
    struct source_function ours, theirs;
    if (object_function_at(object, clone->address, &ours) &&
        object_function_at(object, original->address, &theirs))
        return same_text(ours.file, theirs.file) ? original : NULL;
    return !original->local || !original->file || same_text(original->file, clone->file) ? original
                                                                                         : NULL;
}

static void take_source(struct function *function, const struct source_function *source)
{
    function->file = source->file;
    function->line = source->line;
    function->unit = source->external ? NULL : last_component(source->file);
}

static uint32_t describe_symbol(struct builder *builder, uint32_t image,
                                const struct symbol *symbol, const char *name, bool is_clone)
{
    struct function function = {.symbol = name,
                                .image = image,
                                .address = symbol->address,
                                .size = symbol->size,
                                .has_symbol = true};
    struct source_function source;
    if (!symbol->plt &&
        object_function_at(object_to_search(builder, image), symbol->address, &source) &&
        source.file) {
        take_source(&function, &source);
    } else if (symbol->local && !symbol->plt) {
        function.unit = symbol->file ? symbol->file : "";
        function.ordinal = ordinal_of(builder, image, symbol, is_clone);
    }
    return builder_function(builder, &function);
}

static uint32_t function_of_symbol(struct builder *builder, uint32_t image,
                                   const struct symbol *symbol, enum part_clones parts)
{
    const struct code_address start = {image, symbol->address};
    uint32_t id = recall(builder, start, (enum question)parts);
    if (id != NO_ID)
        return id;
    char *name = symbol->plt        ? format_string("%s@plt", symbol->name)
                 : symbol->verbatim ? copy_string(symbol->name)
                                    : strip_clone_suffixes(symbol->name, parts);
    const bool is_clone = !symbol->plt && strcmp(name, symbol->name) != 0;
    const struct symbol *original =
        is_clone ? original_of(object_to_search(builder, image), symbol, name) : NULL;
    id = original ? describe_symbol(builder, image, original, original->name, false)
                  : describe_symbol(builder, image, symbol, name, is_clone);
    free(name);
    return remember(builder, start, (enum question)parts, id);
}

uint32_t function_around(struct builder *builder, struct code_address code, enum part_clones parts)
{
    uint32_t id = recall(builder, code, (enum question)parts);
    if (id != NO_ID)
        return id;
    const struct symbol *symbol = symbol_at(builder, code);
    const struct symbol bounds = symbol ? *symbol : bounds_around(builder, code);
    id = symbol ? function_of_symbol(builder, code.image, symbol, parts)
                : nameless_function(builder, (struct code_address){code.image, bounds.address},
                                    bounds.size);
    return remember(builder, code, (enum question)parts, id);
}

uint32_t builder_function_at(struct builder *builder, uint32_t image, uint64_t address)
{
    /* Only -pg programs are known by address alone. */
    return function_around(builder, (struct code_address){image, address}, PARTS_KEPT);
}

void prefetch_hook(const struct builder *builder, struct code_address code, bool is_pg)
{
    map_prefetch(&builder->code_functions, code.address,
                 question_key(code.image, is_pg ? PG_HOOK : HOOK));
}

uint32_t function_of_pg_hook(struct builder *builder, struct code_address hook_call)
{
    const uint32_t id = recall(builder, hook_call, PG_HOOK);
    if (id != NO_ID)
        return id;
    return remember(builder, hook_call, PG_HOOK,
                    symbol_at(builder, hook_call) ? function_around(builder, hook_call, PARTS_KEPT)
                                                  : nameless_hooked(builder, hook_call));
}

/* The entry is a stub, or another object's copy: it gives the name, but the code is at the hook. */
static uint32_t function_named_from_afar(struct builder *builder, const char *name,
                                         struct code_address hook_call)
{
    struct object *object = object_to_search(builder, hook_call.image);
    const struct symbol *own = object ? object_symbol_named(object, name) : NULL;
    if (own)
        return function_of_symbol(builder, hook_call.image, own, PARTS_FOLDED);
    struct function function = {.symbol = name, .image = hook_call.image, .has_symbol = true};
    const struct source_frames frames =
        object ? object_frames_at(object, hook_call.address) : (struct source_frames){0};
    for (size_t i = 0; i < frames.count && !function.file; i++) {
        const struct source_function *source = &frames.items[i].function;
        if (source->file &&
            same_text(name, source->linkage_name ? source->linkage_name : source->name))
            take_source(&function, source);
    }
    return builder_function(builder, &function);
}

uint32_t function_of_hook(struct builder *builder, struct code_address entry,
                          struct code_address hook_call)
{
    const bool is_near = entry.image == hook_call.image;
    const struct code_address key = is_near ? entry : hook_call;
    uint32_t id = recall(builder, key, HOOK);
    if (id != NO_ID)
        return id;
    const struct symbol *symbol = symbol_at(builder, entry);
    if (!symbol)
        id = nameless_hooked(builder, entry.image == NO_ID ? hook_call : entry);
    else if (is_near && !symbol->plt)
        id = function_of_symbol(builder, entry.image, symbol, PARTS_FOLDED);
    else
        id = function_named_from_afar(builder, symbol->name, hook_call);
    return remember(builder, key, HOOK, id);
}

uint32_t function_of_import(struct builder *builder, const char *name, struct code_address target)
{
    struct object *object = object_to_search(builder, target.image);
    const struct symbol *symbol = object ? object_symbol_named(object, name) : NULL;
    if (!symbol || symbol->address != target.address)
        return builder_function(
            builder, &(struct function){.symbol = name, .image = target.image, .has_symbol = true});
    /* The program's name for it is the one that users know, so its samples take that alias too. */
    const uint32_t id = describe_symbol(builder, target.image, symbol, name, false);
    remember(builder, target, AROUND_FOLDED, id);
    return id;
}

void add_uncalled_functions(struct builder *builder)
{
    struct profile *profile = builder->profile;
    for (uint32_t image = 0; image < profile->images.count; image++) {
        struct object *object = profile->images.items[image].object;
        if (!object || !(profile->images.items[image].flags & CPROF_MODULE_PROGRAM))
            continue;
        /* Whatever of the runtime is linked into a program lies in this section. */
        const struct elf_section *runtime = elf_section_named(object_elf(object), "cprof_text");
        const struct symbol_list symbols = object_symbols(object);
        for (size_t i = 0; i < symbols.count; i++) {
            if (symbols.items[i].plt ||
                (runtime && symbols.items[i].address - runtime->address < runtime->size))
                continue;
            const uint32_t id = function_of_symbol(builder, image, &symbols.items[i], PARTS_FOLDED);
            builder->functions.items[id].is_wanted = true;
        }
    }
}

void note_import_called(struct builder *builder, struct code_address site, uint32_t import)
{
    remember(builder, site, IMPORT_CALLED, import);
}

uint32_t import_called_at(const struct builder *builder, struct code_address site)
{
    return recall(builder, site, IMPORT_CALLED);
}
