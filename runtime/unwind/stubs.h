/* stubs.h: code that the runtime generates has no tables, so its maker describes it.
 *
 * A stub is a frame of its own, which a step leaves for an instruction of the program. */
#pragma once
#include "base/address_range.h"

/* At some address in a stub, the thread is as if it were about to run the instruction at `pc`, but
 * for what the stub has pushed. A stub must leave the frame pointer alone. */
struct unwind_stub_state {
    uintptr_t pc;        /* 0 for the first instruction of some function that is not known. */
    uint32_t pushed;     /* Bytes. */
    uint32_t link_depth; /* If the link register is among them: how far below their top. Else 0. */
    bool is_moved; /* The stub is running that very instruction, moved here from the program. */
};

struct unwind_stubs {
    struct address_range code;
    /* Called in signal handlers, on any thread. `address` is the stub's next instruction. */
    struct unwind_stub_state (*describe)(const struct unwind_stubs *stubs, uintptr_t address);
    struct unwind_stubs *next;
};

/* Before any of them runs. The structure must last for ever, and so must what `describe` reads. */
void unwind_add_stubs(struct unwind_stubs *stubs);
/* When the module that they served has gone, and their addresses may be used again. */
void unwind_remove_stubs(struct unwind_stubs *stubs);

/* NULL if the address is in none. */
const struct unwind_stubs *unwind_stubs_at(uintptr_t address);
