#include "wrap/next.h"

#include <dlfcn.h>
#include <errno.h>

#include "base/system.h"

/* Weak, so that a static program does not take in the loader. */
#pragma weak dlsym

extern const Elf64_Dyn _DYNAMIC[] __attribute__((weak, visibility("hidden")));

bool is_dynamically_linked(void)
{
    for (const Elf64_Dyn *entry = _DYNAMIC; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED)
            return true;
    return false;
}

any_function next_function(any_function *cache, const char *name)
{
    any_function next = load_relaxed(cache);
    if (next || !dlsym || !is_dynamically_linked())
        return next;
    const int saved = errno;
    next = (any_function)(uintptr_t)dlsym(RTLD_NEXT, name);
    errno = saved;
    store_relaxed(cache, next);
    return next;
}
