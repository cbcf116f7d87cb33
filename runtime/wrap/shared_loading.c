/* shared_loading.c: notices libraries that come and go. dlopen is not wrapped, since it looks at
 * its caller to expand $ORIGIN. */
#include <dlfcn.h>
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
    const int result = NEXT(dlclose)(library);
    core_in_use()->modules_changed(false);
    return result;
}
