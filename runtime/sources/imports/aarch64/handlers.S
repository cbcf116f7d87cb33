/* handlers.S: the handlers of imports/import.h on aarch64. The import is in x16. */
#include "arch/aarch64/registers.h"
#include "sources/imports/import.h"

.macro jump_to_target import
    ldr x17, [\import, IMPORT_TARGET]
    ldr x16, [\import, IMPORT_SLOT]
    br x17
.endm

function import_count_handler
    mov x17, x30
    enter_frame 112
    move_arguments stp
    str x16, [sp, 96]
    mov x0, x16
    mov x1, x17
    bl libcall_count
    ldr x16, [sp, 96]
    move_arguments ldp
    leave_frame 112
    jump_to_target x16
end import_count_handler

function import_allocator_handler
    mov x3, x16
    b heap_allocate
end import_allocator_handler

function import_forward
    jump_to_target x3
end import_forward
