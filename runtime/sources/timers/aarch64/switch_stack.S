/* switch_stack.S: call_on_stack(a, b, c, function, top) calls function(a, b, c) on another stack. */
#include "arch/aarch64/registers.h"

function call_on_stack
    enter_frame 16
    .cfi_def_cfa_register x29
    mov sp, x4
    blr x3
    mov sp, x29
    .cfi_def_cfa_register sp
    leave_frame 16
    ret
end call_on_stack
