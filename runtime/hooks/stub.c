/* stub.c: the part of the hooks that is linked into every program and library.
 *
 * glibc has do-nothing hooks of its own, which win over a library's in many ordinary link lines. An
 * object file cannot be passed over, so `-lcprof` is a linker script that names this one. */
#include <stddef.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/own_code.h"
#include "hooks/stub.h"
#include "process/core.h"

/* A page of its own, for the kernel to zero in a child. */
_Alignas(WHOLE_PAGE) union stub_page stub_page;

static struct hook_set stub_hooks;
static const struct core *core;

static void attach(void)
{
    stub_hooks.link = &stub_page.link;
    stub_hooks.link_room = sizeof stub_page;
    stub_hooks.code_start = own_code().start;
    stub_hooks.code_end = own_code().end;
    __atomic_store_n(&core, cprof_core_1.attach(&stub_hooks), __ATOMIC_RELEASE);
}

static __attribute__((noinline)) const struct core *attach_from_hook(void)
{
    /* An ifunc resolver runs before libc is set up, and in a static program before TLS. */
    if (!core && (!arch_has_tls() || !environ))
        return NULL;
    arch_call_saving_vectors(attach);
    return core;
}

static const struct core *attached_core(void)
{
    const struct core *known = __atomic_load_n(&core, __ATOMIC_ACQUIRE);
    return known && stub_page.link.attached ? known : attach_from_hook();
}

void stub_enter(const struct hook_call *call)
{
    const struct core *runtime = attached_core();
    if (runtime)
        runtime->enter(call);
    else
        stub_hooks.early_calls++;
}

void stub_exit(const struct hook_call *call)
{
    const struct core *runtime = attached_core();
    if (runtime)
        runtime->exit(call);
}

void stub_block(uintptr_t pc)
{
    const struct core *runtime = attached_core();
    if (runtime)
        runtime->block(pc);
}

__attribute__((constructor(101))) static void stub_loaded(void)
{
    stub_page.link.constructed = true;
    attach();
}

__attribute__((destructor(101))) static void stub_unloading(void)
{
    if (core)
        core->detach(&stub_hooks);
}

/* -pg's start-up code calls these. Doing nothing keeps glibc's timer off and gmon.out unwritten. */
HOOK void __monstartup(unsigned long low, unsigned long high);
HOOK void monstartup(unsigned long low, unsigned long high) __attribute__((alias("__monstartup")));
HOOK void _mcleanup(void);
HOOK void moncontrol(int on);

void __monstartup(unsigned long low, unsigned long high)
{
    (void)low, (void)high;
}

void _mcleanup(void)
{
}

void moncontrol(int on)
{
    if (attached_core())
        core->set_paused(!on);
}
