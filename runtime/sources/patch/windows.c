#include "sources/patch/windows.h"

#include "sources/patch/code.h"

/* A stub is within reach of its image, but not of whatever else an operand may name. */
static bool can_move(const struct survey *survey, const struct instruction *instruction)
{
    if (instruction->traits & (INSTRUCTION_PINNED | INSTRUCTION_LANDING))
        return false;
    if (instruction_is_direct(instruction))
        return survey_holds(survey, instruction->target);
    return !(instruction->traits & INSTRUCTION_RELATIVE) ||
           range_has(survey->extent, instruction->target);
}

static bool is_spare(const struct survey *survey, uintptr_t start, uintptr_t end)
{
    for (; start < end; start++)
        if (!survey_marked(survey, start, MARK_SPARE))
            return false;
    return true;
}

/* Finds the window's end, such that `size` bytes at its start can be overwritten. */
static bool measure(const struct survey *survey, struct window *window, size_t size)
{
    const uintptr_t start = window->start, limit = window->function->end;
    for (window->end = start; window->end < start + size;) {
        const uintptr_t at = window->end;
        struct instruction instruction;
        if (survey_marked(survey, at, at == start ? MARK_MOVED : MARK_MOVED | MARK_TARGET) ||
            !decode_at(at, limit, &instruction) || !can_move(survey, &instruction))
            return false;
        window->end += instruction.length;
        if (instruction_is_call(&instruction))
            return window->ends_in_call && window->end >= start + size &&
                   code_can_move_call(at, &instruction);
        if (!instruction_falls_through(&instruction))
            return !window->ends_in_call && is_spare(survey, window->end, start + size);
    }
    return !window->ends_in_call;
}

static void set_marks(const struct survey *survey, uintptr_t start, uintptr_t end, unsigned marks)
{
    for (uint8_t *mark = survey->marks + (start - survey->start); start < end; start++, mark++)
        *mark = (uint8_t)((*mark & ~(unsigned)MARK_SPARE) | marks);
}

static bool add(struct windows *windows, struct window window)
{
    struct survey *survey = windows->survey;
    struct window *added = arena_take(&survey->arena, sizeof *added);
    if (!added)
        return false;
    const bool hops = window.jump != window.start;
    set_marks(survey, window.start, window.end,
              MARK_MOVED | (window.ends_in_call ? 0 : MARK_SPARE));
    set_marks(survey, window.start, window.start + (hops ? CODE_SHORT_JUMP_SIZE : 0), MARK_MOVED);
    set_marks(survey, window.jump, window.jump + CODE_JUMP_SIZE, MARK_MOVED);
    *added = window;
    added->next = windows->first;
    windows->first = added;
    windows->count++;
    if (window.start == window.function->entry && !windows->has_entries)
        window.function->window = added;
    return true;
}

static bool add_direct(struct windows *windows, struct function *function, uintptr_t start,
                       size_t size)
{
    struct window window = {.start = start, .jump = start, .function = function};
    return measure(windows->survey, &window, size) && add(windows, window);
}

static bool in_short_reach(uintptr_t start, uintptr_t hop)
{
    return hop + CODE_SHORT_REACH - (start + CODE_SHORT_JUMP_SIZE) <= (size_t)2 * CODE_SHORT_REACH;
}

static uintptr_t find_hop(const struct survey *survey, uintptr_t start)
{
    const uintptr_t own_end = start + CODE_SHORT_JUMP_SIZE;
    for (uintptr_t hop = own_end - CODE_SHORT_REACH; in_short_reach(start, hop); hop++)
        if ((hop >= own_end || hop < start) && is_spare(survey, hop, hop + CODE_JUMP_SIZE))
            return hop;
    return 0;
}

static bool can_patch(const struct function *function)
{
    return !(function->flags & (FUNCTION_PART | FUNCTION_OPAQUE | FUNCTION_HIDDEN_LOOP));
}

/* Code built without padding has no spare bytes, but a window at a neighbour's entry can be made
 * large enough to leave some. */
static uintptr_t make_hop(struct windows *windows, struct function *near, uintptr_t start)
{
    const struct survey *survey = windows->survey;
    struct function *function = near;
    while (function > survey->functions && function[-1].entry + CODE_SHORT_REACH > start)
        function--;
    for (; function < survey->functions + survey->function_count &&
           function->entry < start + CODE_SHORT_REACH;
         function++) {
        const uintptr_t hop = function->entry + CODE_JUMP_SIZE;
        if (function != near && can_patch(function) && in_short_reach(start, hop) &&
            add_direct(windows, function, function->entry, (size_t)2 * CODE_JUMP_SIZE))
            return hop;
    }
    return 0;
}

static bool add_hopping(struct windows *windows, struct function *function, uintptr_t start)
{
    struct window window = {.start = start, .function = function};
    if (CODE_SHORT_REACH == 0 || !measure(windows->survey, &window, CODE_SHORT_JUMP_SIZE))
        return false;
    window.jump = find_hop(windows->survey, start);
    if (!window.jump)
        window.jump = make_hop(windows, function, start);
    return window.jump && add(windows, window);
}

static bool add_calling(struct windows *windows, struct function *function)
{
    return windows_cover_up_to_call(windows, function, function->entry);
}

bool windows_cover(struct windows *windows, struct function *function, uintptr_t instruction)
{
    const struct survey *survey = windows->survey;
    if (survey_marked(survey, instruction, MARK_MOVED) ||
        add_direct(windows, function, instruction, CODE_JUMP_SIZE))
        return true;
    /* Take in the instructions before it, if all the ways to them are known. */
    uintptr_t before[CODE_JUMP_SIZE] = {0};
    struct instruction each;
    for (uintptr_t at = function->entry;
         !(function->flags & FUNCTION_HIDDEN_TARGETS) && decode_at(at, instruction, &each);
         at += each.length) {
        for (size_t i = CODE_JUMP_SIZE - 1; i > 0; i--)
            before[i] = before[i - 1];
        before[0] = at;
    }
    for (size_t i = 0; i < CODE_JUMP_SIZE && before[i]; i++) {
        struct window window = {.start = before[i], .jump = before[i], .function = function};
        const size_t size = instruction + 1 - window.start;
        if (!survey_marked(survey, window.start, MARK_SPARE) &&
            measure(survey, &window, size > CODE_JUMP_SIZE ? size : CODE_JUMP_SIZE) &&
            window.end > instruction)
            return add(windows, window);
    }
    return add_hopping(windows, function, instruction);
}

bool windows_cover_up_to_call(struct windows *windows, struct function *function, uintptr_t start)
{
    struct window window = {
        .start = start, .jump = start, .ends_in_call = true, .function = function};
    return measure(windows->survey, &window, CODE_JUMP_SIZE) && add(windows, window);
}

/* Whether the only way to `last` is straight through from `start`, and all of that can move. */
static bool runs_straight(const struct survey *survey, uintptr_t start, uintptr_t last,
                          uintptr_t limit)
{
    struct instruction each;
    for (; start <= last; start += each.length)
        if (survey_marked(survey, start, MARK_MOVED | MARK_TARGET) ||
            !decode_at(start, limit, &each) || !can_move(survey, &each) ||
            (start < last && each.kind != INSTRUCTION_PLAIN))
            return false;
    return true;
}

bool windows_extend_to_return(struct windows *windows, const struct function *function,
                              uintptr_t at, uintptr_t end)
{
    for (struct window *window = windows->first; window; window = window->next) {
        if (window->function != function || window->ends_in_call ||
            at - window->end >= CODE_JUMP_SIZE ||
            !runs_straight(windows->survey, window->end, at, function->end))
            continue;
        /* Nothing more is overwritten, so the old instructions are still there for any other way
         * in. */
        set_marks(windows->survey, window->end, end, MARK_MOVED);
        window->end = end;
        return true;
    }
    return false;
}

bool windows_at_plt_entry(struct windows *windows, struct function *entry)
{
    if (add_direct(windows, entry, entry->entry, CODE_JUMP_SIZE))
        entry->window = windows->first;
    return entry->window != NULL;
}

static bool lacks_window(const struct function *function, bool all)
{
    return can_patch(function) && (all || function->redirection) && !function->window;
}

void windows_at_entries(struct windows *windows, bool all)
{
    const struct survey *survey = windows->survey;
    struct function *const end = survey->functions + survey->function_count;
    /* The small ones go first, while their neighbours can still make room for them. */
    for (struct function *function = survey->functions; function < end; function++) {
        struct window plain = {.start = function->entry, .function = function};
        if (lacks_window(function, all) && !measure(survey, &plain, CODE_JUMP_SIZE))
            add_hopping(windows, function, function->entry);
    }
    for (struct function *function = survey->functions; function < end; function++)
        if (lacks_window(function, all) &&
            !add_direct(windows, function, function->entry, CODE_JUMP_SIZE))
            add_calling(windows, function);
    windows->has_entries = true;
}
