/* vectors.S: arch_call_saving_vectors on aarch64. */
#include "arch/aarch64/registers.h"

.macro move_vectors move
    \move q0, q1, [sp, 16]
    \move q2, q3, [sp, 48]
    \move q4, q5, [sp, 80]
    \move q6, q7, [sp, 112]
.endm

function arch_call_saving_vectors
    enter_frame 144
    move_vectors stp
    blr x0
    move_vectors ldp
    leave_frame 144
    ret
end arch_call_saving_vectors
