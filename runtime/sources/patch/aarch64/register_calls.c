/* register_calls.c: on aarch64 the `blr` or `br` is replaced. Its stub compares the register with
 * the slots that the function may have loaded, so a wrong guess here costs only time. */
#include "sources/patch/register_calls.h"

enum { X30 = 30, FRAME_POINTER = 29, STACK_POINTER = 31, PAGES_MAX = 16, LINK_SAVED = 16 };

#define BR UINT32_C(0xd61f0000)
#define BLR UINT32_C(0xd63f0000)
#define RESTORE_LINK UINT32_C(0xf84107fe) /* ldr x30, [sp], 16 */

/* A slot is loaded by `adrp`, which gives its page, and an `ldr` anywhere after that. */
struct search {
    struct register_calls *calls;
    const struct function *function;
    uintptr_t pages[PAGES_MAX];
    size_t page_count;
};

static uint32_t word_at(uintptr_t address)
{
    return *(const uint32_t *)address;
}

static unsigned source_of(uint32_t word)
{
    return word >> 5 & 31;
}

/* ldr xN, [xM, offset], from elsewhere than the stack. */
static bool may_load_slot(uint32_t word)
{
    return (word & 0xffc00000) == 0xf9400000 && source_of(word) != STACK_POINTER &&
           source_of(word) != FRAME_POINTER;
}

static void find_pages(struct search *search)
{
    struct instruction each;
    for (uintptr_t at = search->function->start; at < search->function->end; at += 4) {
        if ((word_at(at) & 0x9f000000) != 0x90000000 || !decode_at(at, at + 4, &each) ||
            !range_has(search->calls->survey->import_slots, each.target))
            continue;
        size_t i = 0;
        while (i < search->page_count && search->pages[i] != each.target)
            i++;
        if (i == search->page_count && i < PAGES_MAX)
            search->pages[search->page_count++] = each.target;
    }
}

static void add_loaded(const struct search *search, struct register_call call, uint32_t load)
{
    for (size_t i = 0; may_load_slot(load) && i < search->page_count; i++) {
        struct imported *import =
            imported_at(search->calls->imports, search->pages[i] + 8 * (load >> 10 & 0xfff));
        if (!import || import->counts_itself)
            continue;
        if (source_of(word_at(call.at)) == X30) /* The stub needs it. */
            import->is_missed = true;
        else
            register_call_add(search->calls, call, import);
    }
}

/* The instruction that last set the register, if there is only one way from it to `at`; else 0. */
static uint32_t find_origin(const struct search *search, uintptr_t at, unsigned number)
{
    struct instruction each;
    while (at > search->function->start && !survey_marked(search->calls->survey, at, MARK_TARGET)) {
        at -= 4;
        const uint32_t word = word_at(at);
        const bool is_pair = (word & 0x3a000000) == 0x28000000;
        if (!decode_at(at, at + 4, &each) || each.kind != INSTRUCTION_PLAIN ||
            (is_pair && (word >> 10 & 31) == number))
            break;
        if ((word & 31) != number)
            continue;
        if ((word & 0xffe0ffe0) != 0xaa0003e0) /* mov */
            return word;
        number = word >> 16 & 31;
    }
    return 0;
}

static void consider_branch(const struct search *search, struct register_call call)
{
    const unsigned number = source_of(word_at(call.at));
    const uint32_t origin = find_origin(search, call.at, number);
    const bool is_switch = (origin & 0xff000000) == 0x8b000000; /* add */
    add_loaded(search, call, origin);
    if (may_load_slot(origin) || is_switch)
        return;
    /* Loads into the same register come first, in case two imports are one function. */
    for (unsigned pass = 0; pass < 2; pass++)
        for (uintptr_t at = search->function->start; at < search->function->end; at += 4)
            if (((word_at(at) & 31) != number) == pass)
                add_loaded(search, call, word_at(at));
}

void register_calls_find(struct register_calls *calls, const struct function *function)
{
    struct search search = {.calls = calls, .function = function};
    find_pages(&search);
    for (uintptr_t at = function->start; at < function->end; at += 4) {
        const uint32_t operation = word_at(at) & ~(UINT32_C(31) << 5);
        if (operation == BR || operation == BLR)
            consider_branch(&search, (struct register_call){
                                         .at = at, .end = at + 4, .is_tail_call = operation == BR});
    }
}

static void describe(const struct register_call *call, struct area *area, const struct code *code,
                     unsigned pushed)
{
    area_add_place(area, code_address(code), call->is_tail_call ? call->at : 0, pushed,
                   call->is_tail_call);
}

/* A `br` may stay within its function, so every register and the flags are kept. */
bool register_call_write_stub(const struct register_call *call, struct area *area,
                              struct code *code)
{
    const uint32_t number = source_of(word_at(call->at));
    describe(call, area, code, 0);
    code_put_word(code, 0xf81f0ffe); /* str x30, [sp, -16]! */
    describe(call, area, code, LINK_SAVED);
    for (const struct register_target *target = call->targets; target; target = target->next) {
        area->next = code_address(code);
        if (!area_has_room(area))
            return false;
        code_load_word(code, X30, target->import->slot);
        code_put_word(code, 0xca0003de | number << 16); /* eor x30, x30, xN */
        code_put_word(code, 0xb500007e);                /* cbnz x30, over the next two */
        code_put_word(code, RESTORE_LINK);
        describe(call, area, code, 0);
        code_jump(code, target->probe->stub);
        describe(call, area, code, LINK_SAVED);
    }
    code_put_word(code, RESTORE_LINK);
    describe(call, area, code, 0);
    code_put_word(code, BR | number << 5);
    return true;
}

void register_call_put(const struct register_call *call, struct code *code)
{
    code_long_branch(code, call->end - call->at, !call->is_tail_call, call->stub);
}
