/* bracket.S: what a bracket's probe calls on aarch64. It is entered as probe.S is. */
#include "arch/aarch64/registers.h"

.macro move_registers move
    move_arguments \move
    \move x9, x10, [sp, 96]
    \move x11, x12, [sp, 112]
    \move x13, x14, [sp, 128]
    \move x15, x17, [sp, 144]
.endm

function bracket_probe
    enter_frame 160
    mrs x17, nzcv
    move_registers stp
    mov w0, w16
    ldr x1, [sp, 160]
    add x2, sp, 176
    ldr x3, [sp]
    bl bracket_reached
    move_registers ldp
    msr nzcv, x17
    leave_frame 160
    ret
end bracket_probe
