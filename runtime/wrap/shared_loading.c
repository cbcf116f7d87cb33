/* shared_loading.c: notices libraries that come and go. dlopen is not wrapped, since it looks at
 * its caller to expand $ORIGIN. */
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "base/next.h"
#include "base/startup.h"
#include "process/core.h"

/* Every library's start-up code calls this if it exists, after relocation and before constructors.
 */
WRAPPER void __gmon_start__(void);

void __gmon_start__(void)
{
    /* Before libc is ready there is no environment; nor is there after clearenv. */
    if (environ || runtime_started)
        core_library_loaded();
}

WRAPPER int dlclose(void *library)
{
#ifdef __GLIBC__
    const void *inside = ((const struct link_map *)library)->l_ld;
    const int result = NEXT(dlclose)(library);
    /* A scan takes a lock that stays held in a child that another thread forks meanwhile. dladdr
     * takes one that fork resets, so a library that stays costs no scan. */
    if (!dladdr(inside, &(Dl_info){0}))
        core_in_use()->modules_changed(false);
    return result;
#else
    return NEXT(dlclose)(library); /* musl never unloads. */
#endif
}
