/* switch_stack.S: call_on_stack(a, b, c, function, top) calls function(a, b, c) on another stack. */
#include "arch/x86_64/registers.h"

function call_on_stack
    enter_aligned
    mov %r8, %rsp
    call *%rcx
    leave_aligned
    ret
end call_on_stack
