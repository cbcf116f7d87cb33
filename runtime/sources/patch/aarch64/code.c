/* code.c: code.h for aarch64. x16, x17 and the flags are free where a function starts. */
#include "sources/patch/code.h"

#include <sys/auxv.h>

#include "sources/patch/directory.h"

enum { X16 = 16, X17 = 17 };

#define B UINT32_C(0x14000000)
#define BL UINT32_C(0x94000000)
#define BR(number) (UINT32_C(0xd61f0000) | (number) << 5)
#define LDR_LITERAL(number, distance) (UINT32_C(0x58000000) | (distance) / 4 << 5 | (number))
#define MOVZ UINT32_C(0xd2800000)
#define MOVK UINT32_C(0xf2800000)
#define BTI_C UINT32_C(0xd503245f)

static uint32_t word_at(uintptr_t address)
{
    return *(const uint32_t *)address;
}

/* A distance in instructions, as a field of that width. */
static uint32_t distance_field(uintptr_t from, uintptr_t to, unsigned width)
{
    return (uint32_t)((to - from) / 4) & ((UINT32_C(1) << width) - 1);
}

static void put_branch(struct code *code, uint32_t opcode, uintptr_t target)
{
    code_put_word(code, opcode | distance_field(code_address(code), target, 26));
}

static void put_constant(struct code *code, uint32_t target_register, uint64_t value)
{
    for (uint32_t part = 0; part == 0 || (part < 4 && value >> 16 * part); part++)
        code_put_word(code, (part ? MOVK : MOVZ) | part << 21 |
                                (uint32_t)(value >> 16 * part & 0xffff) << 5 | target_register);
}

void code_load_word(struct code *code, uint32_t number, uintptr_t address)
{
    put_constant(code, number, address);
    code_put_word(code, 0xf9400000 | number << 5 | number); /* ldr */
}

uintptr_t code_plt_slot(uintptr_t address, size_t size, uintptr_t *end)
{
    /* [bti c] adrp x16, page; ldr x17, [x16, offset]; add x16, x16, offset; [autia1716] br x17 */
    struct instruction page;
    const uintptr_t start = size >= 4 && word_at(address) == BTI_C ? address + 4 : address;
    *end = start + 16;
    if (*end > address + size || (word_at(start) & 0x9f00001f) != (0x90000000 | X16) ||
        (word_at(start + 4) & 0xffc003ff) != (0xf9400000 | X16 << 5 | X17) ||
        !instruction_decode((const uint8_t *)start, 4, start, &page))
        return 0;
    return page.target + 8 * (word_at(start + 4) >> 10 & 0xfff);
}

bool code_is_long_branch(const struct instruction *instruction)
{
    return instruction->kind == INSTRUCTION_CALL || instruction->kind == INSTRUCTION_JUMP;
}

uintptr_t code_branch_target(uintptr_t end)
{
    return end - 4 + (uintptr_t)((int32_t)(word_at(end - 4) << 6) >> 4);
}

uint32_t code_retargeted(uintptr_t end, uintptr_t target)
{
    return (word_at(end - 4) & (B | BL)) | distance_field(end - 4, target, 26);
}

void code_jump_anywhere(struct code *code, uintptr_t target)
{
    code_put_word(code, LDR_LITERAL(X17, 8));
    code_put_word(code, BR(X17));
    code_put(code, &target, sizeof target);
}

void code_probe(struct code *code, uintptr_t routine, uint32_t key)
{
    code_put_word(code, 0xf81f0ffe); /* str x30, [sp, -16]! */
    put_constant(code, X16, key);
    put_branch(code, BL, routine);
    code_put_word(code, 0xf84107fe); /* ldr x30, [sp], 16 */
}

bool code_has_site_counters(void)
{
    enum { HAS_ATOMICS = 1 << 8 };
    return getauxval(AT_HWCAP) & HAS_ATOMICS;
}

void code_site_fallback(struct code *code, uintptr_t probe)
{
    code_jump(code, probe);
}

void code_site_counter(struct code *code, uint32_t number, uintptr_t fallback)
{
    const uint32_t load = 0xf8716a10; /* ldr x16, [x16, x17] */
    code_put_word(code, 0xd53bd050);  /* mrs x16, tpidr_el0 */
    put_constant(code, X17, (uint64_t)directory_tls_offset());
    code_put_word(code, load);
    put_constant(code, X17, DIRECTORY_COUNTERS + number * sizeof(uintptr_t));
    code_put_word(code, load);
    /* cbz x16, fallback */
    code_put_word(code, 0xb4000000 | distance_field(code_address(code), fallback, 19) << 5 | X16);
    code_put_word(code, 0xd2800031); /* mov x17, 1 */
    code_put_word(code, 0xf831021f); /* stadd x17, [x16], which a signal cannot split */
}

uintptr_t code_site_guard(struct code *code, uintptr_t site, uintptr_t probe)
{
    put_constant(code, X16, site);
    code_put_word(code, 0xeb1003df); /* cmp x30, x16 */
    code_put_word(code, 0x54000040); /* b.eq over the next */
    code_jump(code, probe);
    return code_address(code);
}

void code_slot_guard(struct code *code, uintptr_t slot, uintptr_t expected, uintptr_t plt)
{
    code_load_word(code, X16, slot);
    put_constant(code, X17, expected);
    code_put_word(code, 0xeb11021f); /* cmp x16, x17 */
    code_put_word(code, 0x54000040); /* b.eq over the next */
    code_jump(code, plt);
}

void code_jump(struct code *code, uintptr_t target)
{
    put_branch(code, B, target);
}

void code_short_jump(struct code *code, uintptr_t target)
{
    code_jump(code, target);
}

void code_jump_to_import(struct code *code, uintptr_t plt, uintptr_t slot)
{
    if (plt) {
        code_jump(code, plt);
    } else {
        code_load_word(code, X17, slot);
        code_put_word(code, BR(X17));
    }
}

void code_long_branch(struct code *code, size_t size, bool calls, uintptr_t target)
{
    (void)size;
    put_branch(code, calls ? BL : B, target);
}

void code_landing_pad(struct code *code)
{
    code_put_word(code, BTI_C);
}

/* It becomes a branch over a jump, on the opposite condition. */
static void move_branch(struct code *code, uint32_t word, uintptr_t target)
{
    const bool tests_flags = word >> 24 == 0x54, tests_bit = (word & 0x7e000000) == 0x36000000;
    const uint32_t distance = (tests_bit ? UINT32_C(0x3fff) : UINT32_C(0x7ffff)) << 5;
    if (!tests_flags || (word & 0xe) != 0xe) /* That condition is "always". */
        code_put_word(code, ((word & ~distance) | 2 << 5) ^ (tests_flags ? 1 : 1 << 24));
    code_jump(code, target);
}

void code_move(struct code *code, uintptr_t from, const struct instruction *instruction)
{
    const uint32_t word = word_at(from), target_register = word & 31;
    if (instruction->kind == INSTRUCTION_JUMP) {
        code_jump(code, instruction->target);
    } else if (instruction->kind == INSTRUCTION_BRANCH) {
        move_branch(code, word, instruction->target);
    } else if (instruction->traits & INSTRUCTION_RELATIVE) {
        /* ldr w, ldr x and ldrsw, through the register that they load. */
        static const uint32_t loads[] = {0xb9400000, 0xf9400000, 0xb9800000, 0};
        put_constant(code, target_register, instruction->target);
        if ((word & 0x3b000000) == 0x18000000 && target_register != 31)
            code_put_word(code, loads[word >> 30] | target_register << 5 | target_register);
    } else {
        code_put_word(code, word);
    }
}

/* A function cannot start with a call, which would lose its return address. */

bool code_can_move_call(uintptr_t from, const struct instruction *call)
{
    (void)from, (void)call;
    return false;
}

void code_pop_return_address(struct code *code)
{
    (void)code;
}

uintptr_t code_move_call(struct code *code, uintptr_t from, const struct instruction *call)
{
    (void)from, (void)call;
    return code_address(code);
}
