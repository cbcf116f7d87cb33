#include "arch/unwind.h"

enum { WORD = 8, FP = 29, LINK = 30, SP = 31 };

static uint32_t field(uint32_t instruction, unsigned low, unsigned width)
{
    return instruction >> low & ((1U << width) - 1);
}

static int32_t signed_field(uint32_t instruction, unsigned low, unsigned width)
{
    const int32_t sign = 1 << (width - 1);
    return ((int32_t)field(instruction, low, width) ^ sign) - sign;
}

static void transfer(struct stack_effect *effect, uint32_t code, uint32_t number, int32_t offset)
{
    const bool is_vector = field(code, 26, 1), is_wide = field(code, 31, 1);
    if (is_vector || !is_wide || (number != FP && number != LINK))
        return;
    const enum stack_register which = number == FP ? STACK_FP : STACK_LINK;
    (field(code, 22, 1) ? effect->loads : effect->stores)[which] = true;
    effect->offsets[which] = offset;
}

/* `indexing` is 1 to change the stack pointer afterwards, 3 to change it first. Returns the offset
 * of the access. */
static int32_t index_by(struct stack_effect *effect, uint32_t indexing, int32_t amount)
{
    effect->sp_change = indexing == 3 ? amount : 0;
    effect->later_sp_change = indexing == 1 ? amount : 0;
    return indexing % 2 ? 0 : amount;
}

struct stack_effect arch_stack_effect(const uint8_t *bytes, const struct instruction *instruction)
{
    (void)instruction;
    const uint32_t code = arch_instruction(bytes), to = field(code, 0, 5), from = field(code, 5, 5);
    struct stack_effect effect = {0};
    if ((code & 0xbf800000) == 0x91000000) { /* add or sub of a constant */
        const int32_t size = (int32_t)(field(code, 10, 12) << 12 * field(code, 22, 1));
        const int32_t amount = field(code, 30, 1) ? -size : size;
        effect.sp_from_fp = to == SP && from == FP;
        effect.sp_lost = to == SP && from != FP && from != SP;
        effect.sp_change = to == SP ? amount : 0;
        effect.fp_from_sp = to == FP && from == SP;
        effect.offsets[STACK_FP] = amount;
    } else if ((code & 0xbfe00000) == 0x8b200000 || (code & 0xff800000) == 0x92000000) {
        effect.sp_lost = to == SP; /* add or sub of a register; and */
    } else if ((code & 0x3a000000) == 0x28000000 && from == SP) { /* ldp, stp */
        const int32_t size = 4 << (field(code, 26, 1) ? field(code, 30, 2) : field(code, 31, 1));
        const int32_t offset =
            index_by(&effect, field(code, 23, 2), signed_field(code, 15, 7) * size);
        transfer(&effect, code, to, offset);
        transfer(&effect, code, field(code, 10, 5), offset + size);
    } else if ((code & 0x3b200000) == 0x38000000 && from == SP) { /* ldr, str */
        transfer(&effect, code, to,
                 index_by(&effect, field(code, 10, 2), signed_field(code, 12, 9)));
    } else if ((code & 0xff800000) == 0xf9000000 && from == SP) { /* The same, scaled. */
        transfer(&effect, code, to, (int32_t)field(code, 10, 12) * WORD);
    }
    return effect;
}
