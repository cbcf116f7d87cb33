#include "base/system_library.h"

#include <dlfcn.h>
#include <string.h>

any_function *system_function(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    void *address = handle ? dlsym(handle, name) : NULL;
    any_function *function;
    memcpy((void *)&function, (const void *)&address, sizeof address);
    return function;
}
