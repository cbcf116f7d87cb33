#include "sources/timers/signal_stack.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/system.h"

/* A sample needs little of it, and untouched pages cost nothing. The rest is for the program's own
 * SA_ONSTACK handlers, which also run here in a thread that has no sigaltstack. */
enum { STACK_SIZE = 256 << 10, ROOM_FOR_SAMPLE = 32 << 10 };
/* On the program's sigaltstack: what our handler needs to leave it, and its own to do their work.
 */
enum { ROOM_TO_SWITCH = 512, ROOM_FOR_HANDLER = 16 << 10 };

/* A forked child keeps these, as the kernel keeps its sigaltstack. */
static _Thread_local uint8_t *own_stack __attribute__((tls_model("initial-exec")));
static _Thread_local stack_t covered __attribute__((tls_model("initial-exec")));

/* In switch_stack.S. */
void call_on_stack(int number, siginfo_t *info, void *context, signal_action *action, uint8_t *top);

static size_t kernel_frame_size(void)
{
    enum { AT_LEAST_SIGNAL_STACK = 51, BEFORE_KERNELS_SAID = 6144 };
    const int saved = errno;
    const size_t size = getauxval(AT_LEAST_SIGNAL_STACK);
    errno = saved;
    return size ? size : BEFORE_KERNELS_SAID;
}

static void cover_programs_stack(void)
{
    stack_t current = {0};
    if (!own_stack || sys(SYS_sigaltstack, NULL, &current) != 0 || current.ss_sp == own_stack)
        return;
    if (current.ss_flags & SS_DISABLE || current.ss_size < kernel_frame_size() + ROOM_TO_SWITCH) {
        covered = current;
        sys(SYS_sigaltstack, (&(stack_t){.ss_sp = own_stack, .ss_size = STACK_SIZE}), NULL);
    } else if (current.ss_size < 2 * kernel_frame_size() + ROOM_FOR_HANDLER) {
        signals_keep_out_of_handlers();
    }
}

static uint8_t *map_stack(void)
{
    const size_t guard = getauxval(AT_PAGESZ);
    uint8_t *pages = pages_map(guard + STACK_SIZE);
    if (!pages)
        return NULL;
    sys(SYS_mprotect, pages, guard, PROT_NONE);
    return pages + guard;
}

uint8_t *signal_stack_adopt(uint8_t *spare)
{
    if (!own_stack)
        own_stack = spare ? spare : map_stack();
    cover_programs_stack();
    return own_stack;
}

int signal_stack_change(const stack_t *stack, stack_t *old)
{
    /* No sample may come while the kernel has a stack that is too small. */
    const signal_mask saved = signals_block();
    const int result = (int)sys_for_program(SYS_sigaltstack, stack, old);
    if (result == 0 && old && own_stack && old->ss_sp == own_stack) {
        const int in_use = old->ss_flags & SS_ONSTACK;
        *old = covered;
        old->ss_flags |= covered.ss_flags & SS_DISABLE ? 0 : in_use;
    }
    if (result == 0 && stack)
        cover_programs_stack();
    signals_restore(saved);
    return result;
}

void signal_stack_run(int number, siginfo_t *info, void *context, signal_action *action)
{
    const uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)own_stack;
    if (own_stack && room >= STACK_SIZE)
        call_on_stack(number, info, context, action, own_stack + STACK_SIZE);
    else if (room >= ROOM_FOR_SAMPLE)
        action(number, info, context);
}
