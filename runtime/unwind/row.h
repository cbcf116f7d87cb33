/* row.h: applies a row of .eh_frame in full, with its DWARF expressions. The PLT, realigned frames
 * and hand-written code need that. */
#pragma once
#include "eh_frame_rows.h"
#include "unwind/registers.h"
#include "unwind/tables.h"

/* The order of a row's `followed`. */
enum { FOLLOWED_SP, FOLLOWED_FP, FOLLOWED_BASE };

bool row_at(const struct unwind_tables *tables, const struct eh_fde *fde, uintptr_t address,
            struct eh_row *row);

/* Sets the caller's pc, sp, fp and base. */
bool row_apply(struct unwind_cursor *cursor, uintptr_t *return_slot);
