/* shared_loading.c: notices libraries that come and go. dlopen is not wrapped, since it looks at
 * its caller to expand $ORIGIN. */
#include <dlfcn.h>
#include <unistd.h>

#include "process/core.h"
#include "wrap/next.h"

/* Every library's start-up code calls this if it exists, after relocation and before constructors.
 */
WRAPPER void __gmon_start__(void);

void __gmon_start__(void)
{
    if (environ)
        core_in_use()->modules_changed(true);
}

WRAPPER int dlclose(void *library)
{
    const int result = NEXT(dlclose)(library);
    core_in_use()->modules_changed(false);
    return result;
}
