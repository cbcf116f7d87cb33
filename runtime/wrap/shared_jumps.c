/* shared_jumps.c: closes the calls that a longjmp leaves, before it leaves them.
 *
 * The hooks would find most of them dead later, but not functions that were inlined in the one it
 * lands in, since those leave no trace on the machine stack. */
#include <setjmp.h>

#include "count/calls.h"
#include "process/process.h"
#include "wrap/next.h"

typedef void (*jump_function)(jmp_buf, int) __attribute__((noreturn));

enum jump_kind { JUMP_PLAIN, JUMP_BARE, JUMP_WITH_MASK, JUMP_CHECKED, JUMP_KINDS };

static const char *const names[JUMP_KINDS] = {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"};
static any_function next[JUMP_KINDS];
static uintptr_t secret;
static bool secret_known;

static __attribute__((noinline)) uintptr_t callers_stack_pointer(void)
{
    return (uintptr_t)__builtin_dwarf_cfa();
}

/* Early, since dlsym is not for signal handlers. */
__attribute__((constructor(101))) static void prepare_jumps(void)
{
    for (enum jump_kind kind = 0; kind < JUMP_KINDS; kind++)
        next_function(&next[kind], names[kind]);
    /* glibc scrambles the stack pointer that it saves. A sanitizer's setjmp must not see this. */
    any_function save = NULL;
    jmp_buf buffer;
    if (!next_function(&save, "_setjmp"))
        return;
    ((int (*)(jmp_buf))save)(buffer);
    secret = arch_jump_word((const uintptr_t *)buffer) ^ callers_stack_pointer();
    secret_known = true;
}

static _Noreturn void jump(enum jump_kind kind, jmp_buf buffer, int value)
{
    if (process_started && secret_known)
        calls_jump_to(arch_jump_word((const uintptr_t *)buffer) ^ secret);
    ((jump_function)next_function(&next[kind], names[kind]))(buffer, value);
}

WRAPPER void longjmp(jmp_buf buffer, int value)
{
    jump(JUMP_PLAIN, buffer, value);
}

WRAPPER void _longjmp(jmp_buf buffer, int value)
{
    jump(JUMP_BARE, buffer, value);
}

WRAPPER void siglongjmp(sigjmp_buf buffer, int value)
{
    jump(JUMP_WITH_MASK, buffer, value);
}

WRAPPER _Noreturn void __longjmp_chk(jmp_buf buffer, int value);

void __longjmp_chk(jmp_buf buffer, int value)
{
    jump(JUMP_CHECKED, buffer, value);
}
