/* infer.h: a rule for code without a table, such as all of musl and aarch64's PLT.
 *
 * It reads ahead from the instruction to a return, noting what happens to the stack on the way. */
#pragma once
#include "unwind/rule_form.h"
#include "unwind/tables.h"

enum inference {
    INFERRED_NOTHING,
    /* The way ends in a jump that may be a switch, or passes a call that may not return. */
    INFERRED_PERHAPS,
    INFERRED_SURELY,
};

enum inference infer_rule(const struct unwind_tables *tables, uintptr_t pc, bool is_interrupted,
                          struct rule *rule);
