#include "sources/patch/ways_out.h"

#include "modules/modules.h"
#include "sources/patch/code.h"
#include "sources/patch/landing_pads.h"

static bool is_in(const struct bracket *bracket, struct address_range image)
{
    return range_has(image, bracket->request.function) && module_is_loaded(bracket->module);
}

static struct function *function_of(const struct survey *survey, const struct bracket *bracket)
{
    const uintptr_t start = bracket->request.function;
    struct function *function =
        is_in(bracket, survey->extent) ? survey_function_at(survey, start) : NULL;
    return function && function->start == start ? function : NULL;
}

void brackets_find(const struct survey *survey)
{
    struct bracket *bracket;
    for (uint32_t number = 0; (bracket = bracket_at(number)); number++) {
        struct function *function = function_of(survey, bracket);
        if (is_in(bracket, survey->extent))
            bracket->refusal = "no unwind table gives its bounds";
        if (function && !function->redirection)
            function->redirection = &bracket->request;
    }
}

struct planner {
    struct windows *windows;
    struct index *places;
    struct bracket *bracket;
    struct function *function;
    bool escapes;    /* It has a way out with no probe. */
    bool may_escape; /* By a jump that more likely stays within it. */
};

static void add_place(const struct planner *planner, uintptr_t at, enum bracket_place place)
{
    index_put(planner->places, &planner->windows->survey->arena, (struct index_key){at, place, 0},
              (uintptr_t)planner->bracket);
}

static void note_jump(struct planner *planner, uintptr_t target)
{
    const struct function *to = survey_function_at(planner->windows->survey, target);
    if (to && (to == planner->function || to->owner == planner->function))
        return;
    const bool is_cold_part =
        to && (to->flags & (FUNCTION_PART | FUNCTION_PLUMBING)) == FUNCTION_PART;
    *(is_cold_part ? &planner->may_escape : &planner->escapes) = true;
}

/* gcc ends a function by jumping to the exit hook, which is as good as a return. */
static bool jumps_to_hook(const struct planner *planner, const struct instruction *instruction)
{
    return instruction->kind == INSTRUCTION_JUMP &&
           module_is_runtime_code(planner->bracket->module, instruction->target);
}

/* Whether the operand is a switch's table: of offsets from itself, or of addresses. */
static bool names_jump_table(const struct survey *survey, const struct function *function,
                             const struct instruction *instruction)
{
    const uintptr_t table = instruction->target;
    if (!(instruction->traits & (INSTRUCTION_RELATIVE | INSTRUCTION_CONSTANT)) ||
        table % sizeof(int32_t) || survey_bytes_at(survey, table, PF_R) < sizeof(uintptr_t))
        return false;
    return function_holds(function, table + (uintptr_t) * (const int32_t *)table) ||
           (table % sizeof table == 0 && function_holds(function, *(const uintptr_t *)table));
}

/* Whether the instruction returns, itself or through an exit hook, and a window now covers it. */
static bool cover_if_returns(struct planner *planner, struct function *part, uintptr_t at,
                             const struct instruction *instruction)
{
    if (instruction->kind == INSTRUCTION_RETURN)
        return windows_cover(planner->windows, part, at) ||
               windows_extend_to_return(planner->windows, part, at, at + instruction->length);
    return jumps_to_hook(planner, instruction) && windows_cover(planner->windows, part, at);
}

static void cover_returns(struct planner *planner, struct function *part)
{
    struct instruction each;
    bool has_table = false, jumps_indirectly = false;
    planner->may_escape |= part->flags & FUNCTION_OPAQUE;
    for (uintptr_t at = part->entry;
         !(part->flags & FUNCTION_OPAQUE) && decode_at(at, part->end, &each); at += each.length) {
        has_table |= names_jump_table(planner->windows->survey, part, &each);
        if (cover_if_returns(planner, part, at, &each))
            add_place(planner, at, BRACKET_RETURN);
        else if (each.kind == INSTRUCTION_JUMP || each.kind == INSTRUCTION_BRANCH)
            note_jump(planner, each.target);
        else if (each.kind == INSTRUCTION_INDIRECT_JUMP)
            *(each.traits & INSTRUCTION_RELATIVE ? &planner->escapes : &jumps_indirectly) = true;
        else if (each.kind == INSTRUCTION_RETURN)
            planner->escapes = true;
    }
    *(has_table ? &planner->may_escape : &planner->escapes) |= jumps_indirectly;
}

static bool cover_after_call(const struct planner *planner, uintptr_t site)
{
    const struct survey *survey = planner->windows->survey;
    struct function *caller = survey_function_at(survey, site - 1);
    struct instruction next;
    if (!caller || caller->flags & FUNCTION_OPAQUE || !decode_at(site, caller->end, &next))
        return false;
    /* Where a jump table may lead anywhere, a window is one instruction. (No code runs on into
     * a landing pad.) A branch that lands after the call must not be taken for its return. */
    if ((caller->flags & FUNCTION_HIDDEN_TARGETS && caller->flags & FUNCTION_HIDDEN_EXIT &&
         next.length < CODE_JUMP_SIZE && instruction_falls_through(&next)) ||
        survey_marked(survey, site, MARK_TARGET) ||
        !(windows_cover(planner->windows, caller, site) ||
          windows_cover_up_to_call(planner->windows, caller, site)))
        return false;
    add_place(planner, site, BRACKET_AFTER_CALL);
    return true;
}

/* Whether it has direct calls, and all of them are covered. */
static bool cover_calls(const struct planner *planner)
{
    const struct survey *survey = planner->windows->survey;
    size_t calls = 0, covered = 0;
    for (size_t offset = 0; offset <= survey->end - survey->start; offset++) {
        const uint64_t rest = survey->calls[offset / 64] >> offset % 64;
        offset = rest ? offset + (size_t)__builtin_ctzll(rest) : offset | 63;
        if (!calls_have(survey->calls, offset) ||
            code_branch_target(survey->start + offset) != planner->function->start)
            continue;
        calls++;
        covered += cover_after_call(planner, survey->start + offset);
    }
    return calls && covered == calls;
}

/* A return is too short for a window of its own, and can share one only where all the ways in are
 * known. Without an indirect jump, those that are still hidden are landing pads. */
static void reveal_targets(const struct survey *survey, struct function *function,
                           struct function *cold_part)
{
    if (function->flags & FUNCTION_HIDDEN_EXIT || !landing_pads_mark(survey, function) ||
        (cold_part && !landing_pads_mark(survey, cold_part)))
        return;
    function->flags &= ~(unsigned)FUNCTION_HIDDEN_TARGETS;
    if (cold_part)
        cold_part->flags &= ~(unsigned)FUNCTION_HIDDEN_TARGETS;
}

static const char *plan_bracket(struct planner *planner)
{
    struct function *function = planner->function, *part = function->next_described;
    if (!function->window ||
        function->flags & (FUNCTION_PART | FUNCTION_OPAQUE | FUNCTION_HIDDEN_LOOP))
        return "its first instructions cannot be moved";
    part = part && part->owner == function ? part : NULL;
    reveal_targets(planner->windows->survey, function, part);
    cover_returns(planner, function);
    if (part)
        cover_returns(planner, part);
    if ((planner->escapes || planner->may_escape) && !cover_calls(planner) && planner->escapes)
        return "it has a way out, such as a tail call, that cannot be followed; "
               "try -fno-optimize-sibling-calls, or -finstrument-functions, which shows them all";
    planner->bracket->may_miss_returns = planner->escapes || planner->may_escape;
    add_place(planner, function->start, BRACKET_ENTRY);
    return NULL;
}

void brackets_plan(struct windows *windows, struct index *places)
{
    struct bracket *bracket;
    for (uint32_t number = 0; (bracket = bracket_at(number)); number++) {
        struct planner planner = {windows, places, bracket,
                                  .function = function_of(windows->survey, bracket)};
        if (planner.function)
            bracket->refusal = plan_bracket(&planner);
    }
}

const struct bracket *bracket_planned(const struct index *places, uintptr_t instruction,
                                      enum bracket_place place)
{
    const struct bracket *bracket =
        (const struct bracket *)index_get(places, (struct index_key){instruction, place, 0});
    return bracket && !bracket->refusal ? bracket : NULL;
}

void brackets_decide(struct address_range image, bool was_patched)
{
    struct bracket *bracket;
    for (uint32_t number = 0; (bracket = bracket_at(number)); number++)
        if (is_in(bracket, image) && (was_patched || bracket->refusal))
            bracket->decided(bracket, bracket->refusal);
}
