#include "unwind/row.h"

#include "arch/unwind.h"
#include "modules/modules.h"
#include "unwind/expression.h"
#include "unwind/rule_form.h"

bool row_at(const struct unwind_tables *tables, const struct eh_fde *fde, uintptr_t address,
            struct eh_row *row)
{
    static const uint8_t followed[EH_FOLLOWED] = {[FOLLOWED_SP] = ARCH_DWARF_SP,
                                                  [FOLLOWED_FP] = ARCH_DWARF_FP,
                                                  [FOLLOWED_BASE] = ARCH_DWARF_BASE};
    return eh_row_at(&tables->frames, fde, address, followed, row);
}

struct evaluation {
    struct unwind_cursor *cursor;
    const struct eh_section *frames;
    uintptr_t cfa;
};

/* Leaves `value` alone for a register that is unchanged. `slot` is where it was read, or 0. */
static bool evaluate(const struct evaluation *in, struct eh_place place, uintptr_t *value,
                     uintptr_t *slot)
{
    const uintptr_t offset = (uintptr_t)place.offset;
    *slot = 0;
    switch (place.kind) {
    case EH_UNCHANGED:
        return true;
    case EH_IS_CFA:
        *value = in->cfa + offset;
        return true;
    case EH_IS_REGISTER:
        if (!register_value(in->cursor, place.number, value))
            return false;
        *value += offset;
        return true;
    case EH_IS_EXPRESSION:
        return expression_value(in->cursor, eh_cursor_at(in->frames, offset), in->cfa, value);
    case EH_AT_CFA:
        *slot = in->cfa + offset;
        return stack_read(&in->cursor->stack, *slot, value);
    case EH_AT_EXPRESSION:
        return expression_value(in->cursor, eh_cursor_at(in->frames, offset), in->cfa, slot) &&
               stack_read(&in->cursor->stack, *slot, value);
    default:
        return false;
    }
}

/* Compilers do not say when an epilogue has popped a register. Its place is then outside the frame.
 */
static uintptr_t restored(const struct evaluation *in, struct eh_place place, uintptr_t current)
{
    uintptr_t value = current, slot;
    if (!evaluate(in, place, &value, &slot))
        return current;
    const bool is_in_frame = slot >= in->cursor->sp && slot < in->cfa;
    return slot && !is_in_frame && in->cursor->is_interrupted ? current : value;
}

bool row_apply(struct unwind_cursor *cursor, uintptr_t *return_slot)
{
    const uintptr_t address = rule_address(cursor->pc, cursor->is_interrupted);
    const struct unwind_tables *tables = unwind_tables_of(module_at(address));
    struct eh_fde fde;
    struct eh_row row;
    if (!tables || !tables_find(tables, address, &fde) || !row_at(tables, &fde, address, &row))
        return false;
    struct evaluation in = {cursor, &tables->frames, 0};
    uintptr_t cfa = 0, pc = cursor->link, slot;
    if (!evaluate(&in, row.cfa, &cfa, &slot) || !cfa)
        return false;
    in.cfa = cfa;
    uintptr_t sp = cfa;
    if (!evaluate(&in, row.return_address, &pc, return_slot) || (!pc && !*return_slot) ||
        !evaluate(&in, row.followed[FOLLOWED_SP], &sp, &slot))
        return false;
    const uintptr_t fp = restored(&in, row.followed[FOLLOWED_FP], cursor->fp);
    cursor->base = restored(&in, row.followed[FOLLOWED_BASE], cursor->base);
    cursor->fp = fp;
    cursor->sp = sp;
    cursor->pc = arch_plain_address(pc);
    return true;
}
