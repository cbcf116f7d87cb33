/* eh_frame_rows.h: runs an FDE's instructions, without libc.
 *
 * They describe a table with a row for each address. A row says how to compute the canonical frame
 * address (CFA), which is the stack pointer before the call, and where the caller's registers are.
 * Only the few registers that lead to further callers are followed here. */
#pragma once
#include "eh_frame.h"

enum eh_place_kind {
    EH_UNCHANGED,     /* In the register itself. */
    EH_UNDEFINED,     /* Lost. For the return address: there is no caller. */
    EH_AT_CFA,        /* In memory, at the CFA plus `offset`. */
    EH_IS_CFA,        /* It is the CFA plus `offset`. */
    EH_IS_REGISTER,   /* It is register `number` plus `offset`. */
    EH_AT_EXPRESSION, /* In memory, at what the expression at `offset` in the section yields. */
    EH_IS_EXPRESSION,
};

struct eh_place {
    uint8_t kind;
    uint8_t number; /* DWARF's, for a register. */
    int32_t offset;
};

enum { EH_FOLLOWED = 3 };

struct eh_row {
    struct eh_place cfa, return_address;
    struct eh_place followed[EH_FOLLOWED];
};

enum eh_operation {
    EH_CFA_NOP = 0x00,
    EH_CFA_SET_LOC = 0x01,
    EH_CFA_ADVANCE_LOC1 = 0x02,
    EH_CFA_ADVANCE_LOC2 = 0x03,
    EH_CFA_ADVANCE_LOC4 = 0x04,
    EH_CFA_OFFSET_EXTENDED = 0x05,
    EH_CFA_RESTORE_EXTENDED = 0x06,
    EH_CFA_UNDEFINED = 0x07,
    EH_CFA_SAME_VALUE = 0x08,
    EH_CFA_REGISTER = 0x09,
    EH_CFA_REMEMBER_STATE = 0x0a,
    EH_CFA_RESTORE_STATE = 0x0b,
    EH_CFA_DEF_CFA = 0x0c,
    EH_CFA_DEF_CFA_REGISTER = 0x0d,
    EH_CFA_DEF_CFA_OFFSET = 0x0e,
    EH_CFA_DEF_CFA_EXPRESSION = 0x0f,
    EH_CFA_EXPRESSION = 0x10,
    EH_CFA_OFFSET_EXTENDED_SF = 0x11,
    EH_CFA_DEF_CFA_SF = 0x12,
    EH_CFA_DEF_CFA_OFFSET_SF = 0x13,
    EH_CFA_VAL_OFFSET = 0x14,
    EH_CFA_VAL_OFFSET_SF = 0x15,
    EH_CFA_VAL_EXPRESSION = 0x16,
    EH_CFA_NEGATE_RA_STATE_WITH_PC = 0x2c,
    EH_CFA_NEGATE_RA_STATE = 0x2d,
    EH_CFA_GNU_ARGS_SIZE = 0x2e,
    /* These three carry an operand in their low bits. */
    EH_CFA_ADVANCE_LOC = 0x40,
    EH_CFA_OFFSET = 0x80,
    EH_CFA_RESTORE = 0xc0,
    EH_CFA_OPERAND_MASK = 0x3f,
};

enum { EH_REMEMBERED_ROWS = 4 }; /* Compilers need one. */

struct eh_interpreter {
    const struct eh_section *frames;
    const struct eh_cie *cie;
    const uint8_t *followed;
    uint64_t location;
    struct eh_row row, initial, remembered[EH_REMEMBERED_ROWS];
    size_t remembered_count;
};

/* NULL for a register that is not followed. */
static inline struct eh_place *eh_column(const struct eh_interpreter *state, struct eh_row *row,
                                         uint64_t number)
{
    if (number == state->cie->return_register)
        return &row->return_address;
    for (size_t i = 0; state->followed && i < EH_FOLLOWED; i++)
        if (number == state->followed[i])
            return &row->followed[i];
    return NULL;
}

/* What does not fit overruns the cursor. */
static inline struct eh_place eh_place_of(struct cursor *in, enum eh_place_kind kind,
                                          uint64_t number, uint64_t offset)
{
    in->overrun |= number > UINT8_MAX || (int64_t)offset != (int32_t)offset;
    return (struct eh_place){(uint8_t)kind, (uint8_t)number, (int32_t)offset};
}

static inline struct eh_place eh_take_expression(const struct eh_interpreter *state,
                                                 struct cursor *in, enum eh_place_kind kind)
{
    const uint64_t offset = (uint64_t)(in->next - state->frames->bytes);
    cursor_take(in, cursor_uleb128(in));
    return eh_place_of(in, kind, 0, offset);
}

/* The operations that say where register `number` is. */
static inline void eh_run_on_register(struct eh_interpreter *state, struct cursor *in,
                                      uint64_t operation, uint64_t number)
{
    const uint64_t factor = state->cie->data_factor;
    struct eh_place *column = eh_column(state, &state->row, number), place = {EH_UNCHANGED, 0, 0};
    switch (operation) {
    case EH_CFA_OFFSET_EXTENDED:
    case EH_CFA_OFFSET_EXTENDED_SF:
        place = eh_place_of(in, EH_AT_CFA, 0,
                            cursor_leb128(in, operation == EH_CFA_OFFSET_EXTENDED_SF) * factor);
        break;
    case EH_CFA_VAL_OFFSET:
    case EH_CFA_VAL_OFFSET_SF:
        place = eh_place_of(in, EH_IS_CFA, 0,
                            cursor_leb128(in, operation == EH_CFA_VAL_OFFSET_SF) * factor);
        break;
    case EH_CFA_RESTORE_EXTENDED:
        place = column ? *eh_column(state, &state->initial, number) : place;
        break;
    case EH_CFA_UNDEFINED:
        place.kind = EH_UNDEFINED;
        break;
    case EH_CFA_SAME_VALUE:
        break;
    case EH_CFA_REGISTER:
        place = eh_place_of(in, EH_IS_REGISTER, cursor_uleb128(in), 0);
        break;
    case EH_CFA_EXPRESSION:
        place = eh_take_expression(state, in, EH_AT_EXPRESSION);
        break;
    case EH_CFA_VAL_EXPRESSION:
        place = eh_take_expression(state, in, EH_IS_EXPRESSION);
        break;
    default:
        in->overrun = true;
    }
    if (column)
        *column = place;
}

static inline void eh_define_cfa(struct eh_interpreter *state, struct cursor *in,
                                 uint64_t operation)
{
    struct eh_place *cfa = &state->row.cfa;
    const bool keeps_register =
        operation == EH_CFA_DEF_CFA_OFFSET || operation == EH_CFA_DEF_CFA_OFFSET_SF;
    const uint64_t number = keeps_register ? cfa->number : cursor_uleb128(in);
    uint64_t offset = (uint64_t)(int64_t)cfa->offset;
    if (operation == EH_CFA_DEF_CFA_SF || operation == EH_CFA_DEF_CFA_OFFSET_SF)
        offset = cursor_sleb128(in) * state->cie->data_factor;
    else if (operation != EH_CFA_DEF_CFA_REGISTER)
        offset = cursor_uleb128(in);
    /* Half a definition cannot follow an expression, though hand-written code tries it. */
    const bool is_whole = operation == EH_CFA_DEF_CFA || operation == EH_CFA_DEF_CFA_SF;
    const bool is_known = is_whole || cfa->kind == EH_IS_REGISTER || cfa->kind == EH_UNCHANGED;
    *cfa = eh_place_of(in, is_known ? EH_IS_REGISTER : EH_UNDEFINED, number, offset);
}

static inline void eh_run_operation(struct eh_interpreter *state, struct cursor *in,
                                    uint64_t operation)
{
    switch (operation) {
    case EH_CFA_NOP:
    case EH_CFA_NEGATE_RA_STATE: /* Authentication bits are stripped whether or not they are set. */
    case EH_CFA_NEGATE_RA_STATE_WITH_PC:
        break;
    case EH_CFA_GNU_ARGS_SIZE:
        cursor_uleb128(in);
        break;
    case EH_CFA_SET_LOC:
        state->location = eh_read_pointer(state->frames, in, state->cie->pointer_encoding);
        break;
    case EH_CFA_ADVANCE_LOC1:
    case EH_CFA_ADVANCE_LOC2:
    case EH_CFA_ADVANCE_LOC4:
        state->location += cursor_uint(in, (size_t)1 << (operation - EH_CFA_ADVANCE_LOC1)) *
                           state->cie->code_factor;
        break;
    case EH_CFA_REMEMBER_STATE:
        in->overrun |= state->remembered_count == EH_REMEMBERED_ROWS;
        if (!in->overrun)
            state->remembered[state->remembered_count++] = state->row;
        break;
    case EH_CFA_RESTORE_STATE:
        in->overrun |= state->remembered_count == 0;
        if (!in->overrun)
            state->row = state->remembered[--state->remembered_count];
        break;
    case EH_CFA_DEF_CFA:
    case EH_CFA_DEF_CFA_SF:
    case EH_CFA_DEF_CFA_REGISTER:
    case EH_CFA_DEF_CFA_OFFSET:
    case EH_CFA_DEF_CFA_OFFSET_SF:
        eh_define_cfa(state, in, operation);
        break;
    case EH_CFA_DEF_CFA_EXPRESSION:
        state->row.cfa = eh_take_expression(state, in, EH_IS_EXPRESSION);
        break;
    default:
        eh_run_on_register(state, in, operation, cursor_uleb128(in));
    }
}

static inline bool eh_run_until(struct eh_interpreter *state, struct cursor in, uint64_t address)
{
    while (cursor_left(&in) && state->location <= address) {
        const uint64_t byte = *in.next++, operand = byte & EH_CFA_OPERAND_MASK;
        if (byte >= EH_CFA_RESTORE)
            eh_run_on_register(state, &in, EH_CFA_RESTORE_EXTENDED, operand);
        else if (byte >= EH_CFA_OFFSET)
            eh_run_on_register(state, &in, EH_CFA_OFFSET_EXTENDED, operand);
        else if (byte >= EH_CFA_ADVANCE_LOC)
            state->location += operand * state->cie->code_factor;
        else
            eh_run_operation(state, &in, byte);
    }
    return !in.overrun;
}

/* The row that holds before the instruction at `address` runs. `followed` has the DWARF numbers of
 * EH_FOLLOWED registers, or is NULL. */
static inline bool eh_row_at(const struct eh_section *frames, const struct eh_fde *fde,
                             uint64_t address, const uint8_t *followed, struct eh_row *row)
{
    struct eh_interpreter state = {
        .frames = frames, .cie = &fde->cie, .followed = followed, .location = fde->start};
    const bool started = eh_run_until(&state, fde->cie.instructions, address);
    state.initial = state.row;
    const bool finished = started && eh_run_until(&state, fde->instructions, address);
    *row = state.row;
    return finished;
}
