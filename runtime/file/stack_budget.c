#include "file/stack_budget.h"

#include "base/fork.h"
#include "base/settings.h"

static uint64_t taken RESET_ON_FORK;

bool stack_budget_take(uint64_t bytes)
{
    if (load_relaxed(&taken) + bytes > settings.stacks_bytes)
        return false;
    add_relaxed(&taken, bytes);
    return true;
}
