#include "stack/fast_state.h"

#include "base/fork.h"

/* A forked child moves on to the next: a handler that forks may return into a hook, which then
 * finishes its work on the old one. */
static _Thread_local struct fast_state thread_states[4] __attribute__((tls_model("initial-exec")));
static size_t in_use;

uintptr_t fast_state_holder_near(const struct fast_state *state, uintptr_t address)
{
    const uint32_t difference = load_relaxed(&state->holder) - holder_mark(address);
    const intptr_t steps = (int32_t)(difference << 1) / 2;
    return ((address >> HOLDER_SHIFT) + (uintptr_t)steps) << HOLDER_SHIFT;
}

struct fast_state *fast_state_in_tls(void)
{
    return &thread_states[in_use];
}

intptr_t fast_state_tls_offset(void)
{
    return (intptr_t)((uintptr_t)fast_state_in_tls() - arch_thread_pointer());
}

static void fast_state_after_fork(void)
{
    in_use = (in_use + 1) % COUNT_OF(thread_states);
    *fast_state_in_tls() = (struct fast_state){0};
}
AFTER_FORK(fast_state_after_fork);
