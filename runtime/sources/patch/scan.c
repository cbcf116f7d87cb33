#include "sources/patch/scan.h"

#include "base/system.h"
#include "sources/patch/code.h"
#include "sources/patch/jump_tables.h"

#ifdef __x86_64__
#include "arch/x86_64/quick_decode.h"
#else
#include "arch/aarch64/quick_decode.h"
#endif

/* So that an instruction stays in registers. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

enum { REFERENCES_MAX = 1 << 14 };

static struct quick_tables *quick_tables;

struct scan {
    struct survey *survey;
    struct function *function;
    struct jump_tables *tables;
    /* The data that the function mentions, among which are its jump tables. */
    uintptr_t *references;
    size_t reference_count;
    uintptr_t dead_end; /* After the last instruction so far that does not fall through. */
    bool jumps_indirectly, mentions_itself;
};

static void add_exit(struct survey *survey, struct exit exit)
{
    if (survey->exit_count == survey->exit_capacity) {
        const size_t capacity = 2 * survey->exit_capacity + survey->function_count;
        struct exit *exits = arena_take(&survey->arena, capacity * sizeof *exits);
        survey->out_of_memory |= !exits;
        if (!exits)
            return;
        for (size_t i = 0; i < survey->exit_count; i++)
            exits[i] = survey->exits[i];
        arena_discard(survey->exits, survey->exit_count * sizeof *exits);
        survey->exits = exits;
        survey->exit_capacity = capacity;
    }
    survey->exits[survey->exit_count++] = exit;
}

static ALWAYS_INLINE void note_exit(const struct scan *scan, uintptr_t at,
                                    const struct instruction *instruction, enum exit_kind kind)
{
    add_exit(scan->survey, (struct exit){.at = at,
                                         .end = at + instruction->length,
                                         .target = instruction->target,
                                         .from = scan->function,
                                         .kind = kind});
}

static ALWAYS_INLINE void note_reference(struct scan *scan, const struct instruction *instruction)
{
    const uintptr_t address = instruction->target;
    struct function *function = scan->function;
    if (!range_has(scan->survey->extent, address))
        return;
    survey_mark(scan->survey, address, MARK_TARGET);
    if (range_has(scan->survey->import_slots, address) && instruction->kind == INSTRUCTION_PLAIN)
        function->flags |= FUNCTION_MAY_LOAD_IMPORT;
    if (function_holds(function, address) && address != function->start)
        /* aarch64 names a page first, whatever in it is meant. */
        scan->mentions_itself |= instruction->traits & INSTRUCTION_RELATIVE &&
                                 (CODE_ALIGNMENT == 1 || address % SMALLEST_PAGE != 0);
    else if (address % sizeof(int32_t) == 0 && scan->reference_count < REFERENCES_MAX)
        scan->references[scan->reference_count++] = address;
}

static ALWAYS_INLINE void note_transfer(struct scan *scan, uintptr_t at,
                                        const struct instruction *instruction)
{
    struct survey *survey = scan->survey;
    const uintptr_t target = instruction->target, next = at + instruction->length - survey->start;
    const bool through_word = instruction->traits & INSTRUCTION_RELATIVE;
    if (!instruction_falls_through(instruction))
        scan->dead_end = at + instruction->length;
    switch (instruction->kind) {
    case INSTRUCTION_CALL:
        survey_mark(survey, target, MARK_TARGET | MARK_CALLED);
        calls_add(survey->calls, next);
        break;
    case INSTRUCTION_JUMP:
    case INSTRUCTION_BRANCH:
        survey_mark(survey, target, MARK_TARGET);
        if (target <= scan->function->entry || target >= scan->function->end)
            note_exit(scan, at, instruction,
                      instruction->kind == INSTRUCTION_JUMP ? EXIT_JUMP : EXIT_BRANCH);
        break;
    case INSTRUCTION_INDIRECT_CALL:
        if (through_word)
            note_exit(scan, at, instruction, EXIT_GOT_CALL);
        break;
    case INSTRUCTION_INDIRECT_JUMP:
        if (through_word)
            note_exit(scan, at, instruction, EXIT_GOT_JUMP);
        scan->jumps_indirectly |= !through_word;
        break;
    default:
        break;
    }
}

/* For code that is not understood: whatever looks like a branch is believed. */
static void sweep(const struct survey *survey, uintptr_t at, uintptr_t end)
{
    while (at < end) {
        struct instruction instruction;
        const bool known = decode_at(at, end, &instruction);
        if (known && instruction_is_direct(&instruction))
            survey_mark(survey, instruction.target, MARK_TARGET);
        at += known ? instruction.length : CODE_ALIGNMENT;
    }
}

/* An assembler aligns a label with long fillers, which after a jump are never run. */
static void note_filler(struct scan *scan, uintptr_t at, size_t length)
{
    if (at != scan->dead_end || length <= CODE_ALIGNMENT)
        return;
    for (size_t i = 0; i < length; i++)
        survey_mark(scan->survey, at + i, MARK_SPARE);
    scan->dead_end += length;
}

static ALWAYS_INLINE void note_instruction(struct scan *scan, uintptr_t at,
                                           const struct instruction *instruction)
{
    if (instruction->kind != INSTRUCTION_PLAIN)
        note_transfer(scan, at, instruction);
    if (instruction->traits & (INSTRUCTION_RELATIVE | INSTRUCTION_CONSTANT))
        note_reference(scan, instruction);
    else if (instruction->traits & INSTRUCTION_FILLER)
        note_filler(scan, at, instruction->length);
}

/* Up to where the shortcut may be used, in code that is readable up to `end`. */
static uintptr_t quick_limit(uintptr_t end)
{
    const uintptr_t limit = ((end - 1) | (SMALLEST_PAGE - 1)) + 1 - QUICK_READ_AHEAD;
    return limit < end ? limit : end;
}

/* Returns its length, or 0. */
static __attribute__((noinline)) size_t scan_uncommon(struct scan *scan, uintptr_t at)
{
    struct instruction instruction;
    if (!decode_at(at, scan->function->end, &instruction))
        return 0;
    if (at < quick_limit(scan->function->end))
        quick_learn(quick_tables, (const uint8_t *)at, &instruction);
    note_instruction(scan, at, &instruction);
    return instruction.length;
}

/* Most of the time of starting a program is spent here. Returns where decoding ended. */
static __attribute__((noinline)) uintptr_t scan_instructions(struct scan *scan)
{
    const struct quick_tables *const known = quick_tables;
    const uintptr_t end = scan->function->end, limit = quick_limit(end);
    for (uintptr_t at = scan->function->start;;) {
        struct instruction instruction;
        for (; at < limit && quick_decode(known, (const uint8_t *)at, at, &instruction);
             at += instruction.length)
            note_instruction(scan, at, &instruction);
        const size_t length = at < end ? scan_uncommon(scan, at) : 0;
        if (!length)
            return at;
        at += length;
    }
}

static void scan_function(struct scan *scan)
{
    struct survey *survey = scan->survey;
    struct function *function = scan->function;
    const uintptr_t at = scan_instructions(scan);
    sweep(survey, at, function->end);
    if (at != function->end || (scan->mentions_itself && !scan->jumps_indirectly))
        function->flags |= FUNCTION_OPAQUE | FUNCTION_HIDDEN_EXIT;
    for (uintptr_t end = function->start + 1; function->flags & FUNCTION_OPAQUE && end <= at; end++)
        calls_remove(survey->calls, end - survey->start);
    if (scan->jumps_indirectly) {
        function->flags |= FUNCTION_HIDDEN_TARGETS | FUNCTION_HIDDEN_EXIT;
        for (size_t i = 0; i < scan->reference_count; i++)
            jump_tables_consider(scan->tables, survey, function, scan->references[i]);
    }
}

/* Between two functions lies padding, or code and data that no FDE describes. */
static void scan_gap(const struct survey *survey, uintptr_t start, uintptr_t end, bool is_reached)
{
    if (survey_bytes_at(survey, start, PF_R | PF_X) < end - start)
        return;
    struct instruction instruction;
    uintptr_t at = start;
    while (decode_at(at, end, &instruction) && instruction.traits & INSTRUCTION_FILLER)
        at += instruction.length;
    sweep(survey, at, end);
    for (uintptr_t spare = start; at == end && !is_reached && spare < end; spare++)
        survey_mark(survey, spare, MARK_SPARE);
}

/* Padding runs after all if something branches into it, and then up to its end. */
static void keep_reached_padding(const struct survey *survey)
{
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    const size_t size = survey->end - survey->start;
    for (size_t word = 0; word < size; word += sizeof each_byte) {
        uint64_t marks;
        __builtin_memcpy(&marks, survey->marks + word, sizeof marks);
        if (!(marks / MARK_SPARE & marks / MARK_TARGET & each_byte))
            continue;
        for (size_t i = word; i < word + sizeof marks; i++)
            for (size_t j = i; survey->marks[i] & MARK_TARGET && survey->marks[j] & MARK_SPARE; j++)
                survey->marks[j] &= (uint8_t)~MARK_SPARE;
    }
}

void survey_scan(struct survey *survey)
{
    uintptr_t *references = arena_take(&survey->arena, REFERENCES_MAX * sizeof *references);
    if (!quick_tables)
        quick_tables = pages_map(sizeof *quick_tables);
    survey->out_of_memory |= !references || !quick_tables;
    struct jump_tables tables = {0};
    for (size_t i = 0; !survey->out_of_memory && i < survey->function_count; i++) {
        struct scan scan = {survey, &survey->functions[i], &tables, .references = references};
        scan_function(&scan);
        if (i + 1 < survey->function_count)
            scan_gap(survey, scan.function->end, scan.function[1].start,
                     scan.dead_end != scan.function->end);
    }
    jump_tables_mark(&tables, survey);
    keep_reached_padding(survey);
}
