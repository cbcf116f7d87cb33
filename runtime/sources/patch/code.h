/* code.h: writes machine code. Each machine has a folder that implements this.
 *
 * A "long branch" is a call or jump that reaches the whole image and its stubs. It is named by its
 * end, since its last four bytes are what says where it leads. */
#pragma once
#include "arch/instruction.h"

#if defined(__x86_64__)
enum {
    CODE_ALIGNMENT = 1,
    CODE_JUMP_SIZE = 5,
    CODE_SHORT_JUMP_SIZE = 2,
    CODE_SHORT_REACH = 127,
    CODE_CALL_PUSHES = 8,
    CODE_DWARF_STACK_POINTER = 7,
    CODE_PLT_HAS_FDE = 1,
    CODE_PROBE_PUSHES = 0,
};
#define CODE_REACH (UINT64_C(1) << 31)
#else
enum {
    CODE_ALIGNMENT = 4,
    CODE_JUMP_SIZE = 4,
    CODE_SHORT_JUMP_SIZE = 4,
    CODE_SHORT_REACH = 0,
    CODE_CALL_PUSHES = 0,
    CODE_DWARF_STACK_POINTER = 31,
    CODE_PLT_HAS_FDE = 0,
    CODE_PROBE_PUSHES = 16, /* The link register, from its first instruction to its last. */
};
#define CODE_REACH (UINT64_C(1) << 27)
#endif

/* Code is written at `next`, and will run `shift` bytes further on. */
struct code {
    uint8_t *next;
    uintptr_t shift;
};

static inline uintptr_t code_address(const struct code *code)
{
    return (uintptr_t)code->next + code->shift;
}

static inline void code_put(struct code *code, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *code->next++ = ((const uint8_t *)bytes)[i];
}

static inline void code_put_word(struct code *code, uint32_t word)
{
    __builtin_memcpy(code->next, &word, sizeof word);
    code->next += sizeof word;
}

/* If a PLT entry starts these `size` bytes: the word that it jumps through, and its end. Else 0. */
uintptr_t code_plt_slot(uintptr_t address, size_t size, uintptr_t *end);

bool code_is_long_branch(const struct instruction *instruction);
uintptr_t code_branch_target(uintptr_t end);
/* The last four bytes of a long branch, if it is to lead to `target`. */
uint32_t code_retargeted(uintptr_t end, uintptr_t target);

/* Has `routine` count a call under `key`, and keeps every register. On x86-64 it changes the flags
 * and the red zone, which are both free where a function starts. */
void code_probe(struct code *code, uintptr_t routine, uint32_t key);
/* Adds to the thread's counter for hot site `number`. A thread that has none yet runs `fallback`,
 * which code_site_fallback wrote shortly before, and which leads on to the probe. */
bool code_has_site_counters(void); /* It may call libc. */
void code_site_fallback(struct code *code, uintptr_t probe);
void code_site_counter(struct code *code, uint32_t number, uintptr_t fallback);

/* Lets only calls that will return to `site` through, and sends the others to the probe. Returns
 * the long branch that nearly all of those take. */
uintptr_t code_site_guard(struct code *code, uintptr_t site, uintptr_t probe);
/* Goes to the PLT entry after all, if the program has changed its slot to lead elsewhere. */
void code_slot_guard(struct code *code, uintptr_t slot, uintptr_t expected, uintptr_t plt);

void code_jump(struct code *code, uintptr_t target);
void code_short_jump(struct code *code, uintptr_t target);
void code_jump_anywhere(struct code *code, uintptr_t target);
/* Does what the PLT entry does. `plt` is 0 if there is only the slot. */
void code_jump_to_import(struct code *code, uintptr_t plt, uintptr_t slot);
/* An instruction of that size that calls or jumps to `target`; it is a long branch. */
void code_long_branch(struct code *code, size_t size, bool calls, uintptr_t target);
#if defined(__aarch64__)
/* Loads that register with the word at an address. */
void code_load_word(struct code *code, uint32_t number, uintptr_t address);
#endif
/* Says that an indirect branch may arrive here. */
void code_landing_pad(struct code *code);

/* Writes what does the work of the instruction at `from`, which is no call. A direct jump or branch
 * becomes a long one. */
void code_move(struct code *code, uintptr_t from, const struct instruction *instruction);

/* For a window that ends in a call. In its place stands a call of its stub, with the same return
 * address. The stub first takes that off the stack, and puts it back when the time comes. */
bool code_can_move_call(uintptr_t from, const struct instruction *call);
void code_pop_return_address(struct code *code);
/* Returns where the jump starts that follows the push. */
uintptr_t code_move_call(struct code *code, uintptr_t from, const struct instruction *call);
