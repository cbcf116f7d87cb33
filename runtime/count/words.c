#include "count/words.h"

/* A forked child moves on to the next: a handler that forks may return into a hook, which then
 * finishes its work on the old ones. */
static _Thread_local struct lane_words thread_words[4] __attribute__((tls_model("initial-exec")));
static size_t in_use;

uintptr_t words_holder_near(const struct lane_words *words, uintptr_t address)
{
    const uint32_t difference = load_relaxed(&words->holder) - holder_mark(address);
    const intptr_t steps = (int32_t)(difference << 1) / 2;
    return ((address >> HOLDER_SHIFT) + (uintptr_t)steps) << HOLDER_SHIFT;
}

struct lane_words *words_in_tls(void)
{
    return &thread_words[in_use];
}

intptr_t words_tls_offset(void)
{
    return (intptr_t)((uintptr_t)words_in_tls() - arch_thread_pointer());
}

void words_forget(void)
{
    in_use = (in_use + 1) % COUNT_OF(thread_words);
    *words_in_tls() = (struct lane_words){0};
}
