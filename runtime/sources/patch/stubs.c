#include "sources/patch/stubs.h"

#include "sources/patch/redirection.h"
#include "sources/patch/ways_out.h"

struct writer {
    struct plan *plan;
    struct area *area;
    struct code code;
    uintptr_t by_return_address, all_together, bracket; /* Jumps to those routines. */
};

static uintptr_t here(const struct writer *out)
{
    return code_address(&out->code);
}

static void describe(struct writer *out, uintptr_t origin, unsigned pushed, bool is_moved)
{
    area_add_place(out->area, here(out), origin, pushed, is_moved);
}

/* Stubs start where the processor fetches them best. */
static bool start_stub(struct writer *out)
{
    out->area->next = round_up(here(out), 16);
    out->code.next = (uint8_t *)out->area->next;
    return area_has_room(out->area);
}

static void write_probe(struct writer *out, struct probe *probe)
{
    const uintptr_t origin = probe->name ? 0 : probe->target;
    const bool by_site = !probe->jump || probe->flags & CPROF_CALL_FORWARDED;
    probe->stub = here(out);
    describe(out, origin, 0, false);
    code_probe(&out->code, by_site ? out->by_return_address : out->all_together,
               patched_key(out->plan->image, probe));
    if (CODE_PROBE_PUSHES != 0) {
        area_add_place(out->area, probe->stub + CODE_ALIGNMENT, origin, CODE_PROBE_PUSHES, false);
        describe(out, origin, 0, false);
    }
}

static void write_bracket(struct writer *out, uintptr_t at, enum bracket_place place)
{
    const struct bracket *bracket = bracket_planned(&out->plan->bracket_places, at, place);
    if (!bracket)
        return;
    /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): read on machines whose probes push. */
    const uintptr_t start = here(out);
    describe(out, at, 0, false);
    code_probe(&out->code, out->bracket, bracket->number * BRACKET_PLACES + place);
    if (CODE_PROBE_PUSHES != 0) {
        area_add_place(out->area, start + CODE_ALIGNMENT, at, CODE_PROBE_PUSHES, false);
        describe(out, at, 0, false);
    }
}

/* A probe that is not at a function's entry: calls or a jump are sent to it, and it jumps on. */
static void write_detached_probe(struct writer *out, struct probe *probe)
{
    write_probe(out, probe);
    probe->onward = here(out);
    if (probe->name)
        code_jump_to_import(&out->code, probe->called, probe->slot);
    else
        code_jump(&out->code, probe->target);
}

uintptr_t exit_destination(const struct exit *exit)
{
    if (exit->loops)
        return has_entry_stub(exit->to) ? exit->to->body : 0;
    return exit->probe ? exit->probe->stub : 0;
}

static const struct exit *exit_at(const struct survey *survey, uintptr_t address)
{
    size_t low = 0;
    for (size_t high = survey->exit_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (survey->exits[middle].at < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < survey->exit_count && survey->exits[low].at == address ? &survey->exits[low]
                                                                        : NULL;
}

/* Writes what does the instruction's work, by way of a probe if it is to have one. */
static void move(struct writer *out, uintptr_t at, struct instruction instruction)
{
    const struct plan *plan = out->plan;
    const struct exit *exit =
        instruction.kind == INSTRUCTION_PLAIN ? NULL : exit_at(&plan->survey, at);
    const struct probe *callee =
        instruction.kind == INSTRUCTION_CALL ? plan_probe_of_call(plan, instruction.target) : NULL;
    const uintptr_t destination = exit ? exit_destination(exit) : callee ? callee->stub : 0;
    const bool calls = instruction_is_call(&instruction);
    if (destination) {
        instruction.target = destination;
        if (instruction.kind != INSTRUCTION_BRANCH)
            instruction.kind = calls ? INSTRUCTION_CALL : INSTRUCTION_JUMP;
    }
    write_bracket(out, at, BRACKET_AFTER_CALL);
    write_bracket(out, at, BRACKET_RETURN);
    describe(out, at, 0, true);
    const struct register_call *replaced = register_call_at(&plan->register_calls, at);
    if (replaced)
        register_call_put(replaced, &out->code);
    else if (calls)
        area_add_place(out->area, code_move_call(&out->code, at, &instruction), at,
                       CODE_CALL_PUSHES, true);
    else
        code_move(&out->code, at, &instruction);
    if (exit && exit->probe && !calls)
        exit->probe->branch = here(out);
}

static void write_entry(struct writer *out, struct function *function)
{
    const bool can_be_run = !function->window->ends_in_call;
    if (function->probe) {
        write_probe(out, function->probe);
        function->probe->onward = can_be_run ? here(out) : 0;
        function->probe->branch = can_be_run ? function->window->jump + CODE_JUMP_SIZE : 0;
    }
    if (function->redirection && function->redirection->handler && can_be_run) {
        describe(out, function->start, 0, false);
        code_jump_anywhere(&out->code, (uintptr_t)function->redirection->handler);
        function->redirection->original = (void (*)(void))here(out);
        code_landing_pad(&out->code);
    }
    /* Past the handler, whose frames would put the returns deeper in the stack than the entry. */
    write_bracket(out, function->start, BRACKET_ENTRY);
    function->body = here(out);
}

static bool is_entry(const struct window *window)
{
    return window->function->window == window && has_entry_stub(window->function);
}

static bool write_window(struct writer *out, struct window *window)
{
    if (!start_stub(out))
        return false;
    window->stub = here(out);
    if (window->ends_in_call) {
        describe(out, window->start, CODE_CALL_PUSHES, false);
        code_pop_return_address(&out->code);
    }
    if (is_entry(window))
        write_entry(out, window->function);
    struct instruction instruction = {0};
    for (uintptr_t at = window->start; at < window->end && decode_at(at, window->end, &instruction);
         at += instruction.length)
        move(out, at, instruction);
    if (instruction_falls_through(&instruction) && !window->ends_in_call) {
        describe(out, window->end, 0, true);
        code_jump(&out->code, window->end);
    }
    return true;
}

/* Until the entries' stubs were written, a tail call's probe could only lead to its callee's start.
 */
static void lead_past_entry(const struct exit *exit)
{
    struct probe *probe = exit->probe;
    if (!probe || !probe->jump || probe->flags & CPROF_CALL_FORWARDED || !exit->to ||
        !exit->to->probe)
        return;
    struct code jump = {(uint8_t *)probe->onward, 0};
    probe->onward = exit->to->probe->onward;
    code_jump(&jump, probe->onward);
}

bool stubs_write(struct plan *plan)
{
    struct patched *image = plan->image;
    struct writer out = {plan, &image->area, .code = {(uint8_t *)image->area.next, 0}};
    /* One indirect jump for all is predicted; an indirect call in each of many probes would not be.
     */
    out.by_return_address = here(&out);
    code_jump_anywhere(&out.code, (uintptr_t)probe_by_return_address);
    out.all_together = here(&out);
    code_jump_anywhere(&out.code, (uintptr_t)probe_all_together);
    out.bracket = here(&out);
    code_jump_anywhere(&out.code, (uintptr_t)bracket_probe);
    for (size_t i = 0; i < image->probe_count; i++) {
        if (image->probes[i].is_at_entry)
            continue;
        if (!start_stub(&out))
            return false;
        write_detached_probe(&out, &image->probes[i]);
    }
    for (struct register_call *call = plan->register_calls.first; call; call = call->next) {
        if (!start_stub(&out))
            return false;
        call->stub = here(&out);
        if (!register_call_write_stub(call, out.area, &out.code))
            return false;
    }
    /* Entries first, since the other windows may hold loops to them. */
    const struct survey *survey = &plan->survey;
    for (size_t i = 0; i < survey->function_count; i++)
        if (has_entry_stub(&survey->functions[i]) &&
            !write_window(&out, survey->functions[i].window))
            return false;
    for (const struct imported *import = plan->imports.first; import; import = import->next)
        if (import->plt && import->plt->window && !write_window(&out, import->plt->window))
            return false;
    for (struct window *window = plan->windows.first; window; window = window->next)
        if (!is_entry(window) && !write_window(&out, window))
            return false;
    for (size_t i = 0; i < survey->exit_count; i++)
        lead_past_entry(&survey->exits[i]);
    image->hot_stubs = image->area.next = round_up(here(&out), 16);
    return true;
}
