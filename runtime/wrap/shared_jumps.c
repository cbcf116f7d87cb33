/* shared_jumps.c: closes the calls that a longjmp leaves, before it leaves them.
 *
 * The hooks would find most of them dead later, but not functions that were inlined in the one it
 * lands in, since those leave no trace on the machine stack. */
#include <setjmp.h>

#include "arch/arch.h"
#include "base/next.h"
#include "base/startup.h"
#include "sources/calls/calls.h"

typedef void (*jump_function)(jmp_buf, int) __attribute__((noreturn));

static uintptr_t secret;
static bool secret_known;

static __attribute__((noinline)) uintptr_t callers_stack_pointer(void)
{
    return (uintptr_t)__builtin_dwarf_cfa();
}

__attribute__((constructor(101))) static void prepare_jumps(void)
{
    /* glibc scrambles the stack pointer that it saves. A sanitizer's setjmp must not see this. */
    const any_function save = next_function(NEXT__setjmp);
    jmp_buf buffer;
    if (!save)
        return;
    ((int (*)(jmp_buf))save)(buffer);
    secret = arch_jump_word((const uintptr_t *)buffer) ^ callers_stack_pointer();
    secret_known = true;
}

static _Noreturn void jump(enum next_name name, jmp_buf buffer, int value)
{
    if (runtime_started && secret_known)
        calls_jump_to(arch_jump_word((const uintptr_t *)buffer) ^ secret);
    ((jump_function)next_function(name))(buffer, value);
}

WRAPPER void longjmp(jmp_buf buffer, int value)
{
    jump(NEXT_longjmp, buffer, value);
}

WRAPPER void _longjmp(jmp_buf buffer, int value)
{
    jump(NEXT__longjmp, buffer, value);
}

WRAPPER void siglongjmp(sigjmp_buf buffer, int value)
{
    jump(NEXT_siglongjmp, buffer, value);
}

WRAPPER _Noreturn void __longjmp_chk(jmp_buf buffer, int value);

void __longjmp_chk(jmp_buf buffer, int value)
{
    jump(NEXT___longjmp_chk, buffer, value);
}
