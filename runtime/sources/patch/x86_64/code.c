/* code.c: code.h for x86-64. */
#include "sources/patch/code.h"

#include "sources/patch/directory.h"

#define PUT(code, ...)                                                                             \
    code_put(code, (const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})

static void put_distance(struct code *code, uintptr_t target)
{
    code_put_word(code, code_retargeted(code_address(code) + sizeof(uint32_t), target));
}

static void put_address(struct code *code, uintptr_t address)
{
    code_put(code, &address, sizeof address);
}

uintptr_t code_plt_slot(uintptr_t address, size_t size, uintptr_t *end)
{
    /* [endbr64] [mov $index, %r11d] jmp *slot(%rip). Only mold has the second. */
    struct instruction instruction;
    const uint8_t first = size ? *(const uint8_t *)address : 0;
    if (first < 0xf2 && first != 0x41)
        return 0;
    for (*end = address;
         instruction_decode((const uint8_t *)*end, address + size - *end, *end, &instruction);) {
        const uint8_t *bytes = (const uint8_t *)*end;
        *end += instruction.length;
        if (instruction.kind == INSTRUCTION_INDIRECT_JUMP)
            return instruction.traits & INSTRUCTION_RELATIVE ? instruction.target : 0;
        if (!(instruction.traits & INSTRUCTION_LANDING) && (bytes[0] != 0x41 || bytes[1] != 0xbb))
            break;
    }
    return 0;
}

bool code_is_long_branch(const struct instruction *instruction)
{
    return instruction_is_direct(instruction) && !(instruction->traits & INSTRUCTION_PINNED) &&
           instruction->length - instruction->distance_at == sizeof(uint32_t);
}

uintptr_t code_branch_target(uintptr_t end)
{
    int32_t distance;
    __builtin_memcpy(&distance, (const uint8_t *)end - sizeof distance, sizeof distance);
    return end + (uintptr_t)distance;
}

uint32_t code_retargeted(uintptr_t end, uintptr_t target)
{
    return (uint32_t)(target - end);
}

void code_probe(struct code *code, uintptr_t routine, uint32_t key)
{
    PUT(code, 0xc7, 0x44, 0x24, 0xf0); /* movl $key, -16(%rsp) */
    code_put_word(code, key);
    PUT(code, 0xe8); /* call */
    put_distance(code, routine);
}

static void restore_scratch(struct code *code)
{
    PUT(code, 0x4c, 0x8b, 0x5c, 0x24, 0xf0); /* mov -16(%rsp), %r11 */
}

bool code_has_site_counters(void)
{
    return true;
}

void code_site_fallback(struct code *code, uintptr_t probe)
{
    restore_scratch(code);
    code_jump(code, probe);
}

void code_site_counter(struct code *code, uint32_t number, uintptr_t fallback)
{
    PUT(code, 0x4c, 0x89, 0x5c, 0x24, 0xf0); /* mov %r11, -16(%rsp) */
    PUT(code, 0x64, 0x4c, 0x8b, 0x1c, 0x25); /* mov %fs:this_directory, %r11 */
    code_put_word(code, (uint32_t)directory_tls_offset());
    PUT(code, 0x4d, 0x8b, 0x9b); /* mov counter(%r11), %r11 */
    code_put_word(code, (uint32_t)(DIRECTORY_COUNTERS + number * sizeof(uintptr_t)));
    PUT(code, 0x4d, 0x85, 0xdb);                                   /* test %r11, %r11 */
    PUT(code, 0x74, (uint8_t)(fallback - code_address(code) - 2)); /* jz fallback */
    PUT(code, 0x49, 0xff, 0x03);                                   /* incq (%r11) */
    restore_scratch(code);
}

uintptr_t code_site_guard(struct code *code, uintptr_t site, uintptr_t probe)
{
    PUT(code, 0x81, 0x3c, 0x24); /* cmpl $low, (%rsp) */
    code_put_word(code, (uint32_t)site);
    PUT(code, 0x0f, 0x85); /* jne */
    put_distance(code, probe);
    const uintptr_t others = code_address(code);
    PUT(code, 0x81, 0x7c, 0x24, 0x04); /* cmpl $high, 4(%rsp) */
    code_put_word(code, (uint32_t)(site >> 32));
    PUT(code, 0x0f, 0x85);
    put_distance(code, probe);
    return others;
}

void code_slot_guard(struct code *code, uintptr_t slot, uintptr_t expected, uintptr_t plt)
{
    for (unsigned half = 0; half < 2; half++) {
        PUT(code, 0x81, 0x3d); /* cmpl $expected, slot(%rip) */
        put_distance(code, slot + half * sizeof(uint32_t) - sizeof(uint32_t));
        code_put_word(code, (uint32_t)(expected >> 32 * half));
        PUT(code, 0x0f, 0x85); /* jne */
        put_distance(code, plt);
    }
}

void code_jump(struct code *code, uintptr_t target)
{
    PUT(code, 0xe9);
    put_distance(code, target);
}

void code_short_jump(struct code *code, uintptr_t target)
{
    PUT(code, 0xeb, (uint8_t)(target - code_address(code) - CODE_SHORT_JUMP_SIZE));
}

static void jump_through(struct code *code, uintptr_t slot)
{
    PUT(code, 0xff, 0x25);
    put_distance(code, slot);
}

void code_jump_anywhere(struct code *code, uintptr_t target)
{
    jump_through(code, code_address(code) + 6);
    put_address(code, target);
}

void code_jump_to_import(struct code *code, uintptr_t plt, uintptr_t slot)
{
    /* An entry that starts with the jump does nothing else. */
    if (plt && *(const uint8_t *)plt != 0xff)
        code_jump(code, plt);
    else
        jump_through(code, slot);
}

void code_long_branch(struct code *code, size_t size, bool calls, uintptr_t target)
{
    for (size_t i = CODE_JUMP_SIZE; i < size; i++)
        PUT(code, 0x2e); /* A segment prefix means nothing here, and keeps it one instruction. */
    PUT(code, calls ? 0xe8 : 0xe9);
    put_distance(code, target);
}

void code_landing_pad(struct code *code)
{
    PUT(code, 0xf3, 0x0f, 0x1e, 0xfa);
}

void code_move(struct code *code, uintptr_t from, const struct instruction *instruction)
{
    const uint8_t *bytes = (const uint8_t *)from;
    if (instruction->kind == INSTRUCTION_JUMP) {
        code_jump(code, instruction->target);
    } else if (instruction->kind == INSTRUCTION_BRANCH) {
        PUT(code, 0x0f, 0x80 | (bytes[instruction->opcode_at] & 0x0f));
        put_distance(code, instruction->target);
    } else {
        struct code field = {code->next + instruction->distance_at, code->shift};
        code_put(code, bytes, instruction->length);
        if (instruction->traits & INSTRUCTION_RELATIVE)
            code_put_word(&field, code_retargeted(code_address(code), instruction->target));
    }
}

bool code_can_move_call(uintptr_t from, const struct instruction *call)
{
    /* An operand with a SIB byte may be on the stack, which the push will have moved. */
    return call->kind == INSTRUCTION_CALL || (((const uint8_t *)from)[call->modrm_at] & 7) != 4;
}

void code_pop_return_address(struct code *code)
{
    PUT(code, 0x48, 0x8d, 0x64, 0x24, 0x08); /* lea 8(%rsp), %rsp */
}

uintptr_t code_move_call(struct code *code, uintptr_t from, const struct instruction *call)
{
    const bool is_direct = call->kind == INSTRUCTION_CALL;
    PUT(code, 0xff, 0x35); /* push the word that follows the jump */
    code_put_word(code, is_direct ? CODE_JUMP_SIZE : call->length);
    const uintptr_t jump = code_address(code);
    if (is_direct) {
        code_jump(code, call->target);
    } else {
        uint8_t *modrm = code->next + call->modrm_at;
        code_move(code, from, call);
        *modrm += 2 << 3; /* In its group, jmp is two after call. */
    }
    put_address(code, from + call->length);
    return jump;
}
