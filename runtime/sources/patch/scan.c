#include "sources/patch/scan.h"

#include "sources/patch/code.h"
#include "sources/patch/jump_tables.h"

enum { REFERENCES_MAX = 1 << 14 };

struct scan {
    struct survey *survey;
    struct function *function;
    struct jump_tables *tables;
    /* The data that the function mentions, among which are its jump tables. */
    uintptr_t *references;
    size_t reference_count;
    bool jumps_indirectly, mentions_itself, falls_through;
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

static void note_exit(const struct scan *scan, uintptr_t at, const struct instruction *instruction,
                      enum exit_kind kind)
{
    add_exit(scan->survey, (struct exit){.at = at,
                                         .end = at + instruction->length,
                                         .target = instruction->target,
                                         .from = scan->function,
                                         .kind = kind});
}

static void note_reference(struct scan *scan, const struct instruction *instruction)
{
    const uintptr_t address = instruction->target;
    struct function *function = scan->function;
    survey_mark(scan->survey, address, MARK_TARGET);
    if (function_holds(function, address) && address != function->start)
        scan->mentions_itself |= instruction->traits & INSTRUCTION_RELATIVE;
    else if (address >= scan->survey->image->dlpi_addr && scan->reference_count < REFERENCES_MAX)
        scan->references[scan->reference_count++] = address;
}

static void note_transfer(struct scan *scan, uintptr_t at, const struct instruction *instruction)
{
    struct survey *survey = scan->survey;
    const uintptr_t target = instruction->target, next = at + instruction->length - survey->start;
    const bool through_word = instruction->traits & INSTRUCTION_RELATIVE;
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

static void scan_function(struct scan *scan)
{
    struct survey *survey = scan->survey;
    struct function *function = scan->function;
    unsigned traits = 0, first_use_of_flags = 0;
    struct instruction instruction;
    uintptr_t at = function->start;
    for (; at < function->end && decode_at(at, function->end, &instruction);
         at += instruction.length) {
        /* An assembler aligns a label with long fillers, which after a jump are never run. */
        if (!scan->falls_through && instruction.traits & INSTRUCTION_FILLER &&
            instruction.length > CODE_ALIGNMENT && at != function->start) {
            for (size_t i = 0; i < instruction.length; i++)
                survey_mark(survey, at + i, MARK_SPARE);
        } else {
            scan->falls_through = instruction_falls_through(&instruction);
        }
        survey->marks[at - survey->start] |= MARK_INSTRUCTION;
        traits |= instruction.traits;
        if (!first_use_of_flags)
            first_use_of_flags = traits & (INSTRUCTION_READS_FLAGS | INSTRUCTION_SETS_FLAGS);
        if (instruction.kind != INSTRUCTION_PLAIN)
            note_transfer(scan, at, &instruction);
        if (instruction.traits & (INSTRUCTION_RELATIVE | INSTRUCTION_CONSTANT))
            note_reference(scan, &instruction);
    }
    sweep(survey, at, function->end);
    if (at < function->end || (scan->mentions_itself && !scan->jumps_indirectly))
        function->flags |= FUNCTION_OPAQUE | FUNCTION_HIDDEN_EXIT;
    for (uintptr_t end = function->start + 1; function->flags & FUNCTION_OPAQUE && end <= at; end++)
        calls_remove(survey->calls, end - survey->start);
    if (traits & INSTRUCTION_RED_ZONE)
        function->flags |= FUNCTION_RED_ZONE;
    if (first_use_of_flags == INSTRUCTION_READS_FLAGS)
        function->flags |= FUNCTION_NEEDS_FLAGS;
    if (scan->jumps_indirectly) {
        function->flags |= FUNCTION_HIDDEN_TARGETS | FUNCTION_HIDDEN_EXIT;
        for (size_t i = 0; i < scan->reference_count; i++)
            jump_tables_consider(scan->tables, survey, function, scan->references[i]);
    }
    scan->falls_through |= at < function->end;
}

/* Between two functions lies padding, or code and data that no FDE describes. */
static void scan_gap(const struct survey *survey, uintptr_t start, uintptr_t end, bool is_reached)
{
    if (survey_bytes_at(survey, start, PF_R | PF_X) < end - start)
        return;
    struct instruction instruction;
    uintptr_t at = start;
    while (at < end && decode_at(at, end, &instruction) && instruction.traits & INSTRUCTION_FILLER)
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
    survey->out_of_memory |= !references;
    struct jump_tables tables = {0};
    for (size_t i = 0; references && i < survey->function_count; i++) {
        struct scan scan = {survey, &survey->functions[i], &tables, .references = references};
        scan_function(&scan);
        if (i + 1 < survey->function_count)
            scan_gap(survey, scan.function->end, scan.function[1].start, scan.falls_through);
    }
    jump_tables_mark(&tables, survey);
    keep_reached_padding(survey);
}
