/* handlers.S: the handlers of imports/import.h on x86-64. The import is in r11. */
#include "arch/x86_64/registers.h"
#include "sources/imports/import.h"

function import_count_handler
    enter_aligned
    push_arguments
    push %r11
    push %r11
    mov %r11, %rdi
    mov 8(%rbp), %rsi
    call libcall_count
    pop %r11
    pop %r11
    pop_arguments
    leave_aligned
    jmp *IMPORT_TARGET(%r11)
end import_count_handler

function import_allocator_handler
    mov %r11, %rcx
    jmp heap_allocate
end import_allocator_handler

function import_forward
    jmp *IMPORT_TARGET(%rcx)
end import_forward
