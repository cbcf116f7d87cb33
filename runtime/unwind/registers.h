/* registers.h: the state of a walk. */
#pragma once
#include "unwind/memory.h"

/* The registers of one frame. After a step they are the caller's. */
struct unwind_cursor {
    uintptr_t pc, sp, fp;
    uintptr_t base; /* See ARCH_DWARF_BASE. */
    uintptr_t link; /* 0 if unknown. */
    /* `pc` is the next instruction to run, rather than a return address. */
    bool is_interrupted;
    bool sp_is_guess;
    uint8_t jumps;     /* Steps that did not move up the stack. */
    uintptr_t context; /* Where the kernel saved every register of this frame, or 0. */
    struct stack_memory stack;
};
