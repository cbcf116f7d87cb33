/* pg.S: -pg on aarch64. The function has made its frame record, at x29. */
#include "arch/aarch64/registers.h"

hook _mcount
    mov x9, x29
    mov x11, x30
    enter_frame 144
    move_arguments stp
    /* A struct hook_call. */
    ldp x10, x30, [x9]
    hint 7 /* xpaclri */
    add x12, sp, 136
    stp xzr, x30, [sp, 96]
    stp x11, x12, [sp, 112]
    stp x9, x10, [sp, 128]
    add x0, sp, 96
    bl stub_enter
    move_arguments ldp
    leave_frame 144
    ret
end _mcount

hook_symbol mcount
.set mcount, _mcount
