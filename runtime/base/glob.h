/* glob.h: shell patterns, matched from inside the loader. */
#pragma once
#include <fnmatch.h>
#include <locale.h>
#include <stdbool.h>

/* In the C locale, which needs no allocation. In a multibyte one fnmatch takes the lock that glibc
 * holds while it loads a converter for iconv. */
static inline bool glob_matches(const char *glob, const char *name)
{
    const locale_t programs = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    const bool matches = fnmatch(glob, name, 0) == 0;
    uselocale(programs);
    return matches;
}
