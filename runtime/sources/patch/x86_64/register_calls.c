/* register_calls.c: on x86-64 the load is replaced, since a call through a register is too short
 * for a jump and often starts a loop:
 *
 *     mov f@GOTPCREL(%rip), %r14    becomes    lea stub(%rip), %r14
 *
 * The program must not see that address. So every path from the load is followed until the register
 * is overwritten, and nothing on the way may do anything with it but copy or call it. */
#include "sources/patch/register_calls.h"

#include "base/text.h"
#include "sources/patch/landing_pads.h"
#include "sources/patch/plt.h"
#include "sources/patch/x86_64/register_use.h"

enum { LOAD_SIZE = 7, COPY_SIZE = 3, COPIES_MAX = 32, QUEUE_SIZE = 1 << 15 };

/* After the instruction that ends there, this register has the address. */
struct copy {
    uintptr_t end;
    unsigned number;
};

struct search {
    const struct register_calls *calls;
    struct copy copies[COPIES_MAX];
    size_t copy_count;
    unsigned number; /* Of the register that is being followed. */
    size_t queued;
    bool is_called, may_be_seen;
};

/* mov, of 64 bits. */
static bool is_move(const uint8_t *bytes)
{
    return (bytes[0] & 0xf8) == 0x48 && (bytes[1] == 0x8b || bytes[1] == 0x89);
}

/* For one whose destination is a register. */
static unsigned moved_to(const uint8_t *bytes)
{
    return bytes[1] == 0x8b ? (bytes[2] >> 3 & 7U) | (bytes[0] & 4U) << 1
                            : (bytes[2] & 7U) | (bytes[0] & 1U) << 3;
}

static void add_copy(struct search *search, struct copy copy)
{
    for (size_t i = 0; i < search->copy_count; i++)
        if (search->copies[i].end == copy.end)
            return;
    /* Most of the other registers are for arguments. */
    const bool can_follow =
        copy.number == RAX || copy.number == RBX || copy.number == RBP || copy.number >= R12;
    if (can_follow && search->copy_count < COPIES_MAX)
        search->copies[search->copy_count++] = copy;
    else
        search->may_be_seen = true;
}

static void reach(struct search *search, uintptr_t at)
{
    const struct survey *survey = search->calls->survey;
    if (!at || survey_marked(survey, at, MARK_SEARCHED))
        return;
    if (search->queued == QUEUE_SIZE || !survey_holds(survey, at)) {
        search->may_be_seen = true;
        return;
    }
    survey_mark(survey, at, MARK_SEARCHED);
    search->calls->queue[search->queued++] = at;
}

/* Any label may be a case of a switch. */
static void reach_labels(struct search *search, const struct function *function)
{
    for (uintptr_t at = function->entry + 1; at < function->end; at++)
        if (survey_marked(search->calls->survey, at, MARK_TARGET))
            reach(search, at);
}

static bool has_way_back(const struct function *function)
{
    struct instruction each = {0};
    uintptr_t at = function->start;
    for (; decode_at(at, function->end, &each); at += each.length)
        if (each.kind == INSTRUCTION_RETURN || each.kind == INSTRUCTION_INDIRECT_JUMP ||
            (instruction_is_direct(&each) && !instruction_is_call(&each) &&
             !function_holds(function, each.target)))
            return true;
    /* A landing pad may lie in a cold part. */
    return at != function->end || function->lsda ||
           (instruction_falls_through(&each) && !instruction_is_call(&each));
}

/* What follows such a call is unrelated, and may well read the register. */
static bool never_returns(const struct register_calls *calls, const struct instruction *call)
{
    static const char *const names[] = {
        "abort",         "exit",           "_exit",          "__stack_chk_fail",
        "__assert_fail", "longjmp",        "__longjmp_chk",  "__cxa_throw",
        "__cxa_rethrow", "_Unwind_Resume", "_ZSt9terminatev"};
    struct function *callee =
        call->kind == INSTRUCTION_CALL ? survey_function_at(calls->survey, call->target) : NULL;
    if (callee && !(callee->flags & FUNCTION_PART)) {
        if (!(callee->flags & FUNCTION_RETURNS) && has_way_back(callee))
            callee->flags |= FUNCTION_RETURNS;
        return !(callee->flags & FUNCTION_RETURNS);
    }
    const struct imported *import =
        imported_at(calls->imports, call->kind == INSTRUCTION_CALL
                                        ? plt_slot_behind(calls->survey, call->target)
                                        : call->target);
    for (size_t i = 0; import && i < COUNT_OF(names); i++)
        if (span_is(span_of(import->name), names[i]))
            return true;
    return false;
}

static void follow(struct search *search, const struct function *function, uintptr_t at,
                   const struct instruction *instruction)
{
    const struct survey *survey = search->calls->survey;
    if (instruction_is_call(instruction)) {
        /* Under -fipa-ra even rax may outlive a direct call. */
        if (search->number == RAX && instruction->kind == INSTRUCTION_INDIRECT_CALL)
            return;
        reach(search, landing_pad_of(survey, function, at));
        if (never_returns(search->calls, instruction))
            return;
    } else if (instruction_is_direct(instruction)) {
        reach(search, instruction->target);
    } else if (instruction->kind == INSTRUCTION_INDIRECT_JUMP) {
        reach_labels(search, function->owner ? function->owner : function);
        const struct function *part = function->owner ? function : function->next_described;
        if (part && part->owner) {
            reach(search, part->start);
            reach_labels(search, part);
        }
    }
    if (instruction_falls_through(instruction) && at + instruction->length < function->end)
        reach(search, at + instruction->length);
}

static void visit(struct search *search, const struct function *function, uintptr_t at)
{
    struct instruction instruction;
    if (!function_holds(function, at))
        function = survey_function_at(search->calls->survey, at);
    if (!function || function->flags & FUNCTION_OPAQUE ||
        !decode_at(at, function->end, &instruction)) {
        search->may_be_seen = true;
        return;
    }
    const uint8_t *bytes = (const uint8_t *)at;
    const enum register_use use = register_use(bytes, &instruction, search->number);
    if (use == USE_OTHER && instruction.length == COPY_SIZE && is_move(bytes) && bytes[2] >= 0xc0)
        add_copy(search, (struct copy){at + COPY_SIZE, moved_to(bytes)});
    else if (use == USE_OTHER)
        search->may_be_seen = true;
    search->is_called |= use == USE_DESTINATION;
    /* A tail call would be put down to the caller's caller. */
    search->may_be_seen |= use == USE_DESTINATION && !instruction_is_call(&instruction);
    if (use != USE_OVERWRITES)
        follow(search, function, at, &instruction);
}

static void search_from(struct search *search, const struct function *function, struct copy copy)
{
    const struct survey *survey = search->calls->survey;
    const uintptr_t *queue = search->calls->queue;
    search->number = copy.number;
    search->queued = 0;
    reach(search, copy.end);
    for (size_t i = 0; i < search->queued; i++)
        visit(search, function, queue[i]);
    for (size_t i = 0; i < search->queued; i++)
        survey->marks[queue[i] - survey->start] &= (uint8_t)~MARK_SEARCHED;
}

static void consider_load(struct register_calls *calls, const struct function *function,
                          uintptr_t at, struct imported *import)
{
    struct survey *survey = calls->survey;
    if (!calls->queue)
        calls->queue = arena_take(&survey->arena, QUEUE_SIZE * sizeof *calls->queue);
    survey->out_of_memory |= !calls->queue;
    struct search search = {.calls = calls};
    add_copy(&search, (struct copy){at + LOAD_SIZE, moved_to((const uint8_t *)at)});
    for (size_t i = 0; calls->queue && i < search.copy_count; i++)
        search_from(&search, function, search.copies[i]);
    import->is_missed |= search.is_called && search.may_be_seen;
    if (search.is_called && !search.may_be_seen)
        register_call_add(calls, (struct register_call){.at = at, .end = at + LOAD_SIZE}, import);
}

void register_calls_find(struct register_calls *calls, const struct function *function)
{
    struct instruction each;
    for (uintptr_t at = function->start; decode_at(at, function->end, &each); at += each.length) {
        const uint8_t *bytes = (const uint8_t *)at;
        const bool loads = each.length == LOAD_SIZE && each.traits & INSTRUCTION_RELATIVE &&
                           is_move(bytes) && bytes[1] == 0x8b;
        struct imported *import = loads ? imported_at(calls->imports, each.target) : NULL;
        if (import && !import->counts_itself)
            consider_load(calls, function, at, import);
    }
}

bool register_call_write_stub(const struct register_call *call, struct area *area,
                              struct code *code)
{
    area_add_place(area, code_address(code), 0, 0, false);
    code_landing_pad(code);
    code_jump(code, call->targets->probe->stub);
    return true;
}

void register_call_put(const struct register_call *call, struct code *code)
{
    const uint8_t *load = (const uint8_t *)call->at;
    const uint8_t lea[] = {load[0], 0x8d, load[2]};
    code_put(code, lea, sizeof lea);
    code_put_word(code, code_retargeted(code_address(code) + sizeof(uint32_t), call->stub));
}
