#include "export/formats.h"
#include <fnmatch.h>
#include <strings.h>

const struct format formats[] = {
    {"text", {"*.txt"}, write_text, .holds_notes = true},
    {"json", {"*.json"}, write_json, .holds_notes = true},
    {"csv", {"*.csv"}, write_csv, .holds_notes = false},
    {"cprof",
     {"*.cprof", "cprof.out", "cprof.sum"},
     write_cprof,
     .binary = true,
     .needs_site_lines = true},
    {0},
};

const struct format *format_named(const char *name)
{
    for (const struct format *format = formats; format->name; format++)
        if (strcasecmp(format->name, name) == 0)
            return format;
    return NULL;
}

const struct format *format_for_path(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    for (const struct format *format = formats; format->name; format++)
        for (size_t i = 0; i < FORMAT_PATTERNS_MAX && format->patterns[i]; i++)
            if (fnmatch(format->patterns[i], name, FNM_CASEFOLD) == 0)
                return format;
    return NULL;
}
