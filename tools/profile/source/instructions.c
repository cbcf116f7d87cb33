#include "profile/source/instructions.h"

#include "object/disassembler.h"
#include "object/machine_code.h"
#include "object/names.h"
#include "profile/source/line_owner.h"

#include <stdio.h>
#include <string.h>

/* objdump takes a while to start, so pieces this close together share a run. */
enum { LARGEST_GAP = 16 << 10, LONGEST_INSTRUCTION = 15 };

/* A machine function with some of the code. */
struct piece {
    uint32_t image;
    const struct symbol *symbol;
    bool is_host; /* Another function, into which this one was inlined. */
};

struct hit {
    uint32_t image; /* NO_ID without an address. */
    uint64_t address;
    const struct sample *sample;
    bool placed;
};

struct lister {
    const struct profile *profile;
    struct disassembly *result;
    struct function function;
    ARRAY(struct piece) pieces;
    ARRAY(struct hit) hits; /* By image and address. */
    size_t next_hit;
    struct listing listing;
    size_t next_listed;
    struct map names;
};

static struct object *object_of(const struct lister *lister, uint32_t image)
{
    return image == NO_ID ? NULL : lister->profile->images.items[image].object;
}

static int compare_hits(const void *left, const void *right)
{
    const struct hit *a = left, *b = right;
    return a->image != b->image ? COMPARE(a->image, b->image) : COMPARE(a->address, b->address);
}

static void gather_hits(struct lister *lister)
{
    const struct profile *profile = lister->profile;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (profile->frames.items[sample->frame].function != lister->result->function)
            continue;
        struct hit hit = {.image = NO_ID, .sample = sample};
        if (sample->location != NO_ID) {
            hit.image = profile->locations.items[sample->location].image;
            hit.address = profile->locations.items[sample->location].address;
        }
        array_push(&lister->hits, hit);
        amount_add(&lister->result->self[sample->event], sample->amount);
    }
    array_sort(&lister->hits, compare_hits);
}

static int compare_pieces(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return a->image != b->image ? COMPARE(a->image, b->image)
                                : COMPARE(a->symbol->address, b->symbol->address);
}

static void add_piece(struct lister *lister, struct map *seen, uint32_t image,
                      const struct symbol *symbol)
{
    const uint32_t fresh = (uint32_t)lister->pieces.count;
    if (map_intern(seen, symbol->address, image, fresh) == fresh)
        array_push(
            &lister->pieces,
            (struct piece){image, symbol, !function_is_symbol(&lister->function, image, symbol)});
}

static void gather_pieces(struct lister *lister)
{
    struct map seen = {0};
    const uint32_t home = lister->function.image;
    const struct symbol_list symbols =
        object_of(lister, home) ? object_symbols(object_of(lister, home)) : (struct symbol_list){0};
    for (size_t i = 0; i < symbols.count; i++)
        if (function_is_symbol(&lister->function, home, &symbols.items[i]))
            add_piece(lister, &seen, home, &symbols.items[i]);
    for (size_t i = 0; i < lister->hits.count; i++) {
        const struct hit *hit = &lister->hits.items[i];
        struct object *object = object_of(lister, hit->image);
        const struct symbol *symbol = object ? object_symbol_at(object, hit->address) : NULL;
        if (symbol)
            add_piece(lister, &seen, hit->image, symbol);
    }
    map_free(&seen);
    array_sort(&lister->pieces, compare_pieces);
}

static const char *hex_bytes(struct lister *lister, const struct instruction *instruction)
{
    const struct bytes code =
        elf_bytes_at(object_elf(object_of(lister, instruction->image)), instruction->address);
    char text[3 * LONGEST_INSTRUCTION + 1] = "";
    for (size_t i = 0; i < instruction->size && i < code.size && i < LONGEST_INSTRUCTION; i++)
        (void)snprintf(text + 3 * i, 4, " %02x", code.data[i]);
    return *text ? string_intern(&lister->result->strings, text + 1) : NULL;
}

static const char *display_name(struct lister *lister, const char *symbol)
{
    struct string_pool *strings = &lister->result->strings;
    if (!symbol)
        return NULL;
    uint32_t id = map_get(&lister->names, (uintptr_t)symbol, 0);
    if (id == NO_ID) {
        const char *name = symbol_display_name(strings, symbol, lister->listing.demangled);
        id = map_intern(&lister->names, (uintptr_t)symbol, 0,
                        string_id(strings, name, strlen(name)));
    }
    return strings->texts.items[id];
}

/* Returns whether the function is among those whose code it is. */
static bool find_source(struct lister *lister, struct instruction *instruction, bool in_own_code)
{
    const struct source_frames frames =
        object_frames_at(object_of(lister, instruction->image), instruction->address);
    size_t own = 0;
    while (own < frames.count && !(in_own_code && own + 1 == frames.count) &&
           !function_is_source(&lister->function, &frames.items[own].function))
        own++;
    if (frames.count) {
        instruction->file = frames.items[0].file;
        instruction->line = frames.items[0].line;
    }
    if (own)
        instruction->inlined_from = display_name(lister, source_symbol(&frames.items[0].function));
    return in_own_code || own < frames.count;
}

/* Instructions come in the order of the hits. Returns whether it has any. */
static bool place_hits(struct lister *lister, struct instruction *instruction)
{
    const struct hit end = {instruction->image,
                            .address = instruction->address + instruction->size};
    bool any = false;
    for (; lister->next_hit < lister->hits.count; lister->next_hit++) {
        struct hit *hit = &lister->hits.items[lister->next_hit];
        if (compare_hits(hit, &end) >= 0)
            break;
        hit->placed = hit->image == instruction->image && hit->address >= instruction->address;
        if (hit->placed)
            amount_add(&instruction->self[hit->sample->event], hit->sample->amount);
        any |= hit->placed;
    }
    return any;
}

/* Takes the text and size from the disassembler where it has this address. */
static void find_text(struct lister *lister, struct instruction *instruction, uint64_t end)
{
    const struct listed_instruction *listed = lister->listing.instructions.items;
    const size_t count = lister->listing.instructions.count;
    size_t *at = &lister->next_listed;
    while (*at < count && listed[*at].address < instruction->address)
        ++*at;
    if (*at < count && listed[*at].address == instruction->address) {
        instruction->text = listed[*at].text;
        if (*at + 1 < count && listed[*at + 1].address > instruction->address &&
            listed[*at + 1].address < end)
            end = listed[*at + 1].address;
        instruction->size = end - instruction->address;
    } else {
        const struct elf_file *elf = object_elf(object_of(lister, instruction->image));
        instruction->size = decode_instruction(elf, instruction->address).size;
        instruction->text = hex_bytes(lister, instruction);
    }
}

static void add_instructions(struct lister *lister, const struct piece *piece)
{
    const struct symbol *symbol = piece->symbol;
    const uint64_t end = symbol->address + symbol->size;
    for (uint64_t address = symbol->address; address < end;) {
        struct instruction instruction = {address, piece->image, .symbol = symbol->name};
        find_text(lister, &instruction, end);
        if (!instruction.size)
            return;
        const bool sampled = place_hits(lister, &instruction);
        if (find_source(lister, &instruction, !piece->is_host) || sampled)
            array_push(&lister->result->instructions, instruction);
        address += instruction.size;
    }
}

static void set_problem(struct lister *lister, const char *problem)
{
    if (!lister->result->problem)
        lister->result->problem = string_intern(&lister->result->strings, problem);
}

static void list_pieces(struct lister *lister)
{
    const struct piece *pieces = lister->pieces.items;
    for (size_t first = 0, next; first < lister->pieces.count; first = next) {
        const uint32_t image = pieces[first].image;
        uint64_t end = 0;
        next = first;
        do
            end = pieces[next].symbol->address + pieces[next].symbol->size;
        while (++next < lister->pieces.count && pieces[next].image == image &&
               pieces[next].symbol->address - end < LARGEST_GAP);
        struct error error;
        lister->listing.instructions.count = lister->next_listed = 0;
        if (!list_instructions(&lister->listing, object_of(lister, image),
                               pieces[first].symbol->address, end, &error))
            set_problem(lister, error.message);
        for (size_t i = first; i < next; i++)
            add_instructions(lister, &pieces[i]);
    }
}

/* Samples outside any known code get rows of their own, so that the sum is whole. */
static void add_stray_hits(struct lister *lister)
{
    struct disassembly *result = lister->result;
    const struct hit *previous = NULL;
    for (size_t i = 0; i < lister->hits.count; i++) {
        const struct hit *hit = &lister->hits.items[i];
        if (hit->placed)
            continue;
        if (!previous || compare_hits(previous, hit) != 0) {
            struct instruction instruction = {.address = hit->address, .image = hit->image};
            if (object_of(lister, hit->image)) {
                lister->listing.instructions.count = 0;
                find_text(lister, &instruction, UINT64_MAX);
                set_problem(
                    lister,
                    "no symbol says where the code begins, so only sampled addresses are listed");
            } else if (hit->image != NO_ID) {
                set_problem(
                    lister,
                    "the binary that ran is not to be had, so only sampled addresses are listed");
            }
            array_push(&result->instructions, instruction);
        }
        struct instruction *last = &result->instructions.items[result->instructions.count - 1];
        amount_add(&last->self[hit->sample->event], hit->sample->amount);
        previous = hit;
    }
}

/* A function that never ran is not in the profile, but can still be listed. */
static bool find_unseen(struct lister *lister, const char *name)
{
    const struct profile *profile = lister->profile;
    if (profile_has_name(profile, name))
        return false; /* The name was ambiguous, not unknown. */
    for (uint32_t image = 0; image < profile->images.count; image++) {
        struct object *object = object_of(lister, image);
        const struct symbol *symbol = object ? object_symbol_named(object, name) : NULL;
        if (!symbol)
            continue;
        lister->function = (struct function){.name = display_name(lister, symbol->name),
                                             .symbol = symbol->name,
                                             .unit = symbol->file,
                                             .image = image,
                                             .address = symbol->address};
        /* It may be in the profile under another of its aliases. */
        for (uint32_t id = 0; id < profile->functions.count; id++)
            if (profile->functions.items[id].image == image &&
                profile->functions.items[id].address == symbol->address)
                lister->result->function = id;
        return true;
    }
    return false;
}

bool disassembly_make(struct disassembly *result, const struct profile *profile, const char *name,
                      struct error *error)
{
    *result = (struct disassembly){.function = find_function_to_show(profile, name, error)};
    struct lister lister = {
        profile, result,
        .listing = {.texts = &result->strings, .demangled = profile_demangles(profile)}};
    if (result->function == NO_ID && !find_unseen(&lister, name))
        return false;
    if (result->function != NO_ID)
        lister.function = profile->functions.items[result->function];
    result->name = lister.function.name;
    result->symbol = lister.function.symbol;
    gather_hits(&lister);
    gather_pieces(&lister);
    list_pieces(&lister);
    add_stray_hits(&lister);
    if (!result->instructions.count)
        set_problem(&lister, object_of(&lister, lister.function.image)
                                 ? "it has no code under a symbol of its own, and no samples"
                                 : "the binary that ran is not to be had");
    array_free(&lister.pieces);
    array_free(&lister.hits);
    array_free(&lister.listing.instructions);
    map_free(&lister.names);
    return true;
}

void disassembly_free(struct disassembly *result)
{
    array_free(&result->instructions);
    string_pool_free(&result->strings);
}
