#include "modules/program.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>

#include "base/system.h"
#include "base/text.h"

const char *first_directory(void)
{
    static char path[PATH_MAX];
    static bool asked;
    if (!asked && (sys(SYS_getcwd, path, sizeof path) < 0 || path[0] != '/'))
        path[0] = '\0';
    asked = true;
    return path;
}

const char *program_path(void)
{
    static char path[PATH_MAX];
    if (!path[0] && sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path, sizeof path - 1) <= 0) {
        const char *given = (const char *)getauxval(AT_EXECFN);
        struct text text = text_in(path, sizeof path);
        if (given && given[0] != '/') {
            text_add(&text, first_directory());
            text_add(&text, "/");
        }
        text_add(&text, given ? given : "");
    }
    return path;
}
