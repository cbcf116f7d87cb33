#include "unwind/stubs.h"

#include "base/system.h"
#include "modules/modules.h"

static struct unwind_stubs *latest;

void unwind_add_stubs(struct unwind_stubs *stubs)
{
    stubs->next = load_relaxed(&latest);
    while (!__atomic_compare_exchange_n(&latest, &stubs->next, stubs, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

void unwind_remove_stubs(struct unwind_stubs *stubs)
{
    store_relaxed(&stubs->code.end, 0);
    add_relaxed(&modules_generation, 1);
}

const struct unwind_stubs *unwind_stubs_at(uintptr_t address)
{
    const struct unwind_stubs *stubs = load_published(&latest);
    while (stubs && (address < stubs->code.start || address >= load_relaxed(&stubs->code.end)))
        stubs = stubs->next;
    return stubs;
}
