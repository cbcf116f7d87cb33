/* portable.c: the hooks that the compiler calls as ordinary functions, for PORTABLE=1.
 * Compiled with frame pointers. */
#include "arch/arch.h"
#include "hooks/stub.h"

HOOK void __cyg_profile_func_enter(void *function, void *site);
HOOK void __cyg_profile_func_exit(void *function, void *site);
HOOK void __sanitizer_cov_trace_pc(void);

#define RETURN_ADDRESS() arch_plain_address((uintptr_t)__builtin_return_address(0))

#define THIS_CALL(function, return_address)                                                        \
    (&(const struct hook_call){.callee = (uintptr_t)(function),                                    \
                               .site = arch_plain_address((uintptr_t)(return_address)),            \
                               .pc = RETURN_ADDRESS(),                                             \
                               .below = (uintptr_t)__builtin_dwarf_cfa() - sizeof(uintptr_t),      \
                               .record = *(const uintptr_t *)__builtin_frame_address(0)})

void __cyg_profile_func_enter(void *function, void *site)
{
    stub_enter(THIS_CALL(function, site));
}

void __cyg_profile_func_exit(void *function, void *site)
{
    stub_exit(THIS_CALL(function, site));
}

void __sanitizer_cov_trace_pc(void)
{
    stub_block(RETURN_ADDRESS());
}
