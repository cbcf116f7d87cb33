/* expression.h: DWARF's stack machine, as far as unwind tables use it. */
#pragma once
#include "cursor.h"
#include "unwind/registers.h"

/* By DWARF's number. False if the frame's value of it is unknown. */
bool register_value(struct unwind_cursor *cursor, uint64_t number, uintptr_t *value);

/* `at` holds the expression's length and then its code. It starts with `first` on its stack. */
bool expression_value(struct unwind_cursor *cursor, struct cursor at, uintptr_t first,
                      uintptr_t *value);
