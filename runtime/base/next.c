#include "base/next.h"

#include <dlfcn.h>
#include <errno.h>

#include "base/system.h"

/* Weak, so that a static program does not take in the loader. */
#pragma weak dlsym
#pragma weak dlerror

extern const Elf64_Dyn _DYNAMIC[] __attribute__((weak, visibility("hidden")));

bool is_dynamically_linked(void)
{
    for (const Elf64_Dyn *entry = _DYNAMIC; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED)
            return true;
    return false;
}

static any_function found[NEXT_COUNT];

any_function next_function_if_found(enum next_name name)
{
    return load_relaxed(&found[name]);
}

any_function next_function(enum next_name name)
{
#define NEXT_STRING(function) #function,
    static const char *const names[NEXT_COUNT] = {NEXT_NAMES(NEXT_STRING)};
    static bool sought[NEXT_COUNT];
    if (!load_published(&sought[name]) && dlsym && is_dynamically_linked()) {
        const int saved = errno;
        void *address = dlsym(RTLD_NEXT, names[name]);
        /* libc may come before us, so that no wrapper is called. The runtime still needs this. */
        if (!address && name == NEXT_dlopen)
            address = dlsym(RTLD_DEFAULT, names[name]);
        if (!address)
            dlerror();
        errno = saved;
        store_relaxed(&found[name], (any_function)(uintptr_t)address);
        publish(&sought[name], true);
    }
    return load_relaxed(&found[name]);
}

/* A constructor too, since the wrappers of a copy that never starts are still called. */
__attribute__((constructor(101))) void next_find_all(void)
{
    for (enum next_name name = 0; name < NEXT_COUNT; name++)
        next_function(name);
}
