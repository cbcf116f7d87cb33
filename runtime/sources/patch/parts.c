#include "sources/patch/parts.h"

#include "sources/patch/code.h"

static bool is_called(const struct survey *survey, const struct function *function)
{
    return survey_marked(survey, function->start, MARK_CALLED);
}

static void make_part(const struct survey *survey, struct function *part, struct function *owner)
{
    if (is_called(survey, part))
        return;
    part->flags |= FUNCTION_PART;
    if (owner->next_described == part) {
        part->owner = owner;
        owner->flags |= part->flags & (FUNCTION_HIDDEN_TARGETS | FUNCTION_HIDDEN_EXIT);
        part->flags |= owner->flags & FUNCTION_HIDDEN_TARGETS;
    }
}

/* Whether it seems to test the flags before it sets them. */
static bool needs_flags(const struct function *function)
{
    struct instruction instruction;
    for (uintptr_t at = function->start;
         decode_at(at, function->end, &instruction) && !instruction_is_call(&instruction) &&
         instruction_falls_through(&instruction);
         at += instruction.length) {
        const enum flags_use use = instruction_flags_use((const uint8_t *)at, &instruction);
        if (use != FLAGS_UNKNOWN)
            return use == FLAGS_READ;
    }
    return false;
}

static bool uses_red_zone(struct function *function)
{
    struct instruction instruction;
    for (uintptr_t at = function->start;
         !(function->flags & FUNCTION_RED_ZONE_KNOWN) && decode_at(at, function->end, &instruction);
         at += instruction.length)
        function->flags |= instruction.traits & INSTRUCTION_RED_ZONE ? FUNCTION_RED_ZONE : 0;
    function->flags |= FUNCTION_RED_ZONE_KNOWN;
    return function->flags & FUNCTION_RED_ZONE;
}

/* For a jump to the start of other code. */
static bool is_tail_call(struct function *from, const struct function *to, enum exit_kind kind)
{
    const bool follows = from->next_described == to;
    const bool set_apart = follows && to != from + 1;
    if (to->flags & FUNCTION_PART || (kind != EXIT_JUMP && set_apart))
        return false;
    return (kind == EXIT_JUMP && !set_apart) || !(uses_red_zone(from) || needs_flags(to));
}

/* A function that only jumps through the GOT, under -fno-plt, differs from a section of the PLT in
 * that it ends with the jump. The section for lazy binding starts with an entry of another kind. */
static bool is_plt(const struct function *function)
{
    enum { ENTRY_SIZE = 16 };
    struct instruction first;
    uintptr_t start = function->start, end;
    if (function->flags & FUNCTION_PART && decode_at(start, function->end, &first) &&
        first.traits & INSTRUCTION_RELATIVE && function->end - start > ENTRY_SIZE)
        start += ENTRY_SIZE;
    return code_plt_slot(start, function->end - start, &end) && end < function->end;
}

void survey_find_parts(struct survey *survey)
{
    for (size_t i = 0; i < survey->function_count; i++) {
        struct function *function = &survey->functions[i];
        if (CODE_PLT_HAS_FDE && is_plt(function))
            function->flags |= FUNCTION_PART | FUNCTION_PLUMBING;
        if (function->flags & FUNCTION_SWITCHES_TO_NEXT &&
            !is_tail_call(function, function->next_described, EXIT_BRANCH))
            make_part(survey, function->next_described, function);
    }
    for (struct exit *exit = survey->exits; exit < survey->exits + survey->exit_count; exit++) {
        struct function *from = exit->from;
        if (exit->kind == EXIT_GOT_CALL || exit->kind == EXIT_GOT_JUMP)
            continue;
        struct function *to = exit->to = function_holds(from->next_described, exit->target)
                                             ? from->next_described
                                             : survey_function_at(survey, exit->target);
        if (!to || to == from)
            continue;
        if (function_starts_at(to, exit->target) ? !is_tail_call(from, to, exit->kind)
                                                 : from->next_described == to)
            make_part(survey, to, from);
        else if (!function_starts_at(to, exit->target) && to->next_described == from)
            make_part(survey, from, to);
    }
}
