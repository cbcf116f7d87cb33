#include "sources/patch/plan.h"

#include "sources/patch/plt.h"
#include "sources/patch/redirection.h"
#include "sources/patch/ways_out.h"

enum { NO_PROBE = 1 }; /* In by_call_target. */

static struct probe *add_probe(struct plan *plan, struct probe probe)
{
    struct patched *image = plan->image;
    if (image->probe_count == plan->probe_capacity)
        return NULL;
    image->probes[image->probe_count] = probe;
    return &image->probes[image->probe_count++];
}

static void find_redirected(const struct survey *survey)
{
    for (struct redirection *each = redirections_first(); each; each = each->next) {
        struct function *function = survey_function_at(survey, each->function);
        if (function && function->start == each->function && each->handler)
            function->redirection = each;
    }
}

/* Sees to it that the jump can be sent elsewhere. */
static bool can_retarget(struct plan *plan, const struct exit *exit)
{
    struct instruction instruction;
    if (exit->from->flags & FUNCTION_OPAQUE || !decode_at(exit->at, exit->end, &instruction) ||
        instruction.traits & INSTRUCTION_PINNED)
        return false;
    return !instruction_is_direct(&instruction) || code_is_long_branch(&instruction) ||
           windows_cover(&plan->windows, exit->from, exit->at);
}

static bool is_direct(const struct exit *exit)
{
    return exit->kind == EXIT_JUMP || exit->kind == EXIT_BRANCH;
}

static void plan_loop(struct plan *plan, struct exit *exit)
{
    struct function *to = exit->to;
    if (!is_direct(exit) || !function_starts_at(to, exit->target) ||
        (to != exit->from && to != exit->from->owner))
        return;
    exit->loops = true;
    if (!has_entry_stub(to) || to->window->ends_in_call || !can_retarget(plan, exit))
        to->flags |= FUNCTION_HIDDEN_LOOP;
}

static void count_at_entry(const struct plan *plan, const struct function *function)
{
    function->probe->is_at_entry = true;
    survey_mark(&plan->survey, function->start, MARK_COUNTED);
    survey_mark(&plan->survey, function->entry, MARK_COUNTED);
}

static struct probe function_probe(uintptr_t start, uint16_t flags)
{
    return (struct probe){.target = start, .called = start, .flags = flags};
}

static void plan_function(struct plan *plan, struct function *function)
{
    if (function->flags & FUNCTION_PART)
        return;
    const bool is_exact = has_entry_stub(function);
    function->probe =
        add_probe(plan, function_probe(function->start, is_exact ? 0 : CPROF_CALL_INEXACT));
    if (is_exact)
        count_at_entry(plan, function);
    plan->image->facts.functions++;
    plan->image->facts.inexact_functions += !is_exact;
}

static struct probe import_probe(const struct imported *import)
{
    return (struct probe){.target = import->target,
                          .name = import->name,
                          .slot = import->slot,
                          .called = import->plt ? import->plt->start : 0,
                          .flags = CPROF_CALL_IMPORT};
}

static struct probe *probe_for_calls_of(struct plan *plan, struct imported *import)
{
    if (import && !import->counts_itself && !import->probe)
        import->probe = add_probe(plan, import_probe(import));
    return import ? import->probe : NULL;
}

static void plan_plt(struct plan *plan)
{
    plt_find(&plan->survey, &plan->imports);
    for (struct imported *import = plan->imports.first; import; import = import->next) {
        if (import->plt && probe_for_calls_of(plan, import) &&
            windows_at_plt_entry(&plan->windows, import->plt)) {
            import->plt->probe = import->probe;
            count_at_entry(plan, import->plt);
        }
    }
}

static struct imported *import_behind(const struct plan *plan, uintptr_t plt)
{
    struct imported *import = imported_at(&plan->imports, plt_slot_behind(&plan->survey, plt));
    return import && import->plt ? import : NULL;
}

static struct probe *choose_probe_of_call(struct plan *plan, uintptr_t target)
{
    const struct survey *survey = &plan->survey;
    if (plt_slot_behind(survey, target))
        return probe_for_calls_of(plan, import_behind(plan, target));
    const struct function *function = survey_function_at(survey, target);
    if (function)
        return function->start == target ? function->probe : NULL;
    /* A function without an FDE. Its bounds are not known, but its direct calls are. */
    return plan->counts_entries && survey_holds(survey, target)
               ? add_probe(plan, function_probe(target, CPROF_CALL_INEXACT))
               : NULL;
}

struct probe *plan_probe_of_call(const struct plan *plan, uintptr_t target)
{
    if (survey_marked(&plan->survey, target, MARK_COUNTED))
        return NULL;
    const uintptr_t probe = index_get(&plan->by_call_target, (struct index_key){target, 0, 0});
    return probe == NO_PROBE ? NULL : (struct probe *)probe;
}

static void plan_call(struct plan *plan, uintptr_t end, uintptr_t target)
{
    struct survey *survey = &plan->survey;
    const struct index_key key = {target, 0, 0};
    if (!index_get(&plan->by_call_target, key)) {
        const struct probe *chosen = choose_probe_of_call(plan, target);
        index_put(&plan->by_call_target, &survey->arena, key,
                  chosen ? (uintptr_t)chosen : NO_PROBE);
    }
    const struct retargeted_call wanted = {end, plan_probe_of_call(plan, target), plan->retargeted};
    struct retargeted_call *call = wanted.probe ? arena_take(&survey->arena, sizeof *call) : NULL;
    survey->out_of_memory |= wanted.probe && !call;
    if (call) {
        *call = wanted;
        plan->retargeted = call;
    }
}

static void plan_calls(struct plan *plan)
{
    for (uintptr_t end = 0; plan_next_call(plan, &end);) {
        const uintptr_t target = code_branch_target(end);
        if (!survey_marked(&plan->survey, target, MARK_COUNTED))
            plan_call(plan, end, target);
    }
}

/* A tail call has a probe of its own, as the return address says nothing of who made it. If it
 * cannot be led past the callee's probe, it is counted by return address too, and the reader moves
 * that many of the callee's calls. */
static bool describe_tail_call(const struct plan *plan, struct exit *exit, struct probe *probe)
{
    const struct function *to = exit->to;
    if (is_direct(exit) && function_starts_at(to, exit->target) && to->probe) {
        const bool is_forwarded = has_entry_stub(to) && to->window->ends_in_call;
        *probe = (struct probe){.target = to->start,
                                .flags = is_forwarded ? CPROF_CALL_FORWARDED : to->probe->flags};
        return true;
    }
    struct imported *import = is_direct(exit) ? import_behind(plan, exit->target)
                                              : imported_at(&plan->imports, exit->target);
    if (!import || (import->counts_itself && !plan->counts_entries))
        return false;
    import->is_reached = true;
    exit->to = import->plt;
    *probe = import_probe(import);
    probe->flags |= import->counts_itself ? CPROF_CALL_FORWARDED : 0;
    return true;
}

static void plan_exit(struct plan *plan, struct exit *exit)
{
    struct function *from = exit->from;
    if (exit->loops || from->flags & (FUNCTION_PLUMBING | FUNCTION_OPAQUE))
        return;
    struct probe probe;
    if (exit->kind == EXIT_GOT_CALL) {
        exit->probe = probe_for_calls_of(plan, imported_at(&plan->imports, exit->target));
    } else if (!describe_tail_call(plan, exit, &probe)) {
        from->flags |= exit->kind == EXIT_GOT_JUMP ? FUNCTION_HIDDEN_EXIT : 0;
    } else if (can_retarget(plan, exit)) {
        probe.jump = exit->end;
        exit->probe = add_probe(plan, probe);
    } else {
        from->flags |= FUNCTION_HIDDEN_EXIT;
    }
}

static void find_register_calls(struct plan *plan)
{
    struct survey *survey = &plan->survey;
    plan->register_calls = (struct register_calls){.survey = survey, .imports = &plan->imports};
    for (size_t i = 0; i < survey->function_count; i++)
        if ((survey->functions[i].flags & (FUNCTION_MAY_LOAD_IMPORT | FUNCTION_OPAQUE |
                                           FUNCTION_PLUMBING)) == FUNCTION_MAY_LOAD_IMPORT)
            register_calls_find(&plan->register_calls, &survey->functions[i]);
}

static void plan_register_call(struct plan *plan, const struct register_call *call)
{
    for (struct register_target *target = call->targets; target; target = target->next) {
        struct imported *import = target->import;
        struct probe probe = import_probe(import);
        probe.called = 0;
        probe.jump = call->is_tail_call ? call->end : 0;
        if (!call->is_tail_call && !import->register_probe)
            import->register_probe = add_probe(plan, probe);
        target->probe = call->is_tail_call ? add_probe(plan, probe) : import->register_probe;
        import->is_reached = true;
    }
}

/* A function's heir is itself, if it has a way out that is not counted; or else the heir of one
 * that it tail-calls. Longer chains than this are rare. */
static void find_heirs(const struct survey *survey)
{
    enum { CHAIN_MAX = 3 };
    for (size_t i = 0; i < survey->function_count; i++) {
        const struct function *function = &survey->functions[i];
        if (function->probe && function->flags & FUNCTION_HIDDEN_EXIT)
            function->probe->heir = function->start;
    }
    for (size_t round = 0; round < CHAIN_MAX; round++) {
        for (const struct exit *exit = survey->exits; exit < survey->exits + survey->exit_count;
             exit++) {
            struct probe *from = exit->from->probe;
            if (from && !from->heir && exit->probe && exit->to && exit->to->probe)
                from->heir = exit->to->probe->heir;
        }
    }
}

bool plan_probes(struct plan *plan)
{
    struct survey *survey = &plan->survey;
    struct patched *image = plan->image;
    const size_t undescribed_functions =
        64 + (survey->end - survey->start - survey->described_size) / 16;
    find_register_calls(plan);
    plan->probe_capacity = survey->function_count + survey->exit_count + plan->imports.count +
                           plan->register_calls.target_count + undescribed_functions;
    image->probes = arena_take(&image->arena, plan->probe_capacity * sizeof *image->probes);
    if (!image->probes)
        return false;
    plan->windows.survey = survey;
    find_redirected(survey);
    brackets_find(survey);
    windows_at_entries(&plan->windows, plan->counts_entries);
    for (size_t i = 0; i < survey->exit_count; i++)
        plan_loop(plan, &survey->exits[i]);
    for (size_t i = 0; plan->counts_entries && i < survey->function_count; i++)
        plan_function(plan, &survey->functions[i]);
    image->function_probes = image->probe_count;
    for (const struct register_call *call = plan->register_calls.first; call; call = call->next)
        plan_register_call(plan, call);
    plan_plt(plan);
    plan_calls(plan);
    for (size_t i = 0; i < survey->exit_count; i++)
        plan_exit(plan, &survey->exits[i]);
    brackets_plan(&plan->windows, &plan->bracket_places);
    find_heirs(survey);
    return !survey->out_of_memory;
}
