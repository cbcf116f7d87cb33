#include "modules/module_map.h"

#include "base/system.h"

enum { USUAL_MODULES = 256 };

/* Highest first, since the kernel puts each new mapping below the last. The list moves at most
 * once, and before `count` passes its first size. */
static struct cprof_module *usual[USUAL_MODULES], **sorted = usual;
static size_t count;
static bool is_incomplete; /* For lack of memory. */
/* A sequence lock: odd during a change. */
static uint64_t version;

/* The index of the first that starts below `address`. */
static size_t first_below(uintptr_t address, size_t end)
{
    size_t low = 0;
    while (low < end) {
        const size_t middle = low + (end - low) / 2;
        if (load_published(&load_published(&sorted)[middle])->start < address)
            end = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool has_room(void)
{
    if (count < USUAL_MODULES || sorted != usual)
        return true;
    struct cprof_module **larger = (struct cprof_module **)pages_map(MAX_MODULES * sizeof(void *));
    if (!larger)
        return false;
    for (size_t i = 0; i < count; i++)
        larger[i] = usual[i];
    publish(&sorted, larger);
    return true;
}

void module_map_add(struct cprof_module *module)
{
    is_incomplete |= !has_room();
    if (is_incomplete)
        return;
    const size_t place = first_below(module->start, count);
    store_relaxed(&version, version + 1);
    for (size_t i = count; i > place; i--)
        publish(&sorted[i], sorted[i - 1]);
    publish(&sorted[place], module);
    publish(&count, count + 1);
    publish(&version, version + 1);
}

void module_map_remove(const struct cprof_module *module)
{
    const size_t place = first_below(module->start + 1, count);
    if (place == count || sorted[place] != module)
        return;
    store_relaxed(&version, version + 1);
    for (size_t i = place; i + 1 < count; i++)
        publish(&sorted[i], sorted[i + 1]);
    publish(&count, count - 1);
    publish(&version, version + 1);
}

struct cprof_module *module_map_find(struct address_range range, bool *is_sure)
{
    const uint64_t before = load_published(&version);
    const size_t end = load_published(&count), index = first_below(range.end, end);
    struct cprof_module *module =
        index < end ? load_published(&load_published(&sorted)[index]) : NULL;
    *is_sure = !load_relaxed(&is_incomplete) && before % 2 == 0 && before == load_relaxed(&version);
    return module && module->start < range.end && range.start < module->end ? module : NULL;
}

size_t module_map_count(void)
{
    return count;
}

struct cprof_module *module_map_at(size_t index)
{
    return sorted[index];
}

void module_map_clear(void)
{
    count = version = 0;
    is_incomplete = false;
}
