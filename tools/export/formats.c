#include "export/formats.h"
#include "base/path.h"
#include <fnmatch.h>
#include <strings.h>

const struct format formats[] = {
    {"text", {"*.txt"}, write_text, .holds_notes = true},
    {"json", {"*.json"}, write_json, .holds_notes = true},
    {"csv", {"*.csv"}, write_csv, .holds_notes = false},
    {"html",
     {"*.html", "*.htm"},
     write_html,
     .is_flame_graph = true,
     .needs_site_lines = true,
     .needs_thread_calls = true,
     .needs_timeline = true,
     .holds_notes = true},
    {"pprof",
     {"*.pprof", "*.pb"},
     write_pprof,
     .binary = true,
     .needs_site_lines = true,
     .lacks_diff = true},
    {"callgrind",
     {"*.callgrind", "callgrind.out*"},
     write_callgrind,
     .needs_site_lines = true,
     .lacks_diff = true},
    {"dot", {"*.dot", "*.gv"}, write_dot, .lacks_diff = true},
    {"folded",
     {"*.folded", "*.collapsed"},
     write_folded,
     .is_flame_graph = true,
     .lacks_diff = true},
    {"svg", {"*.svg"}, write_svg, .is_flame_graph = true, .lacks_diff = true},
    {"speedscope",
     {"*.speedscope.json", "*.speedscope"},
     write_speedscope,
     .needs_timeline = true,
     .lacks_diff = true},
    {"gprof", {"*.gprof"}, write_gprof, .lacks_diff = true},
    {"gmon",
     {"*.gmon", "gmon.out", "gmon.sum"},
     write_gmon,
     .binary = true,
     .needs_site_lines = true,
     .lacks_diff = true},
    {"cprof",
     {"*.cprof", "cprof.out", "cprof.sum"},
     write_cprof,
     .needs_timeline = true,
     .binary = true,
     .lacks_diff = true,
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
    const char *name = last_component(path);
    const struct format *chosen = NULL;
    size_t longest = 0; /* So that *.speedscope.json is not taken for *.json. */
    for (const struct format *format = formats; format->name; format++) {
        for (size_t i = 0; i < FORMAT_PATTERNS_MAX && format->patterns[i]; i++) {
            const char *pattern = format->patterns[i];
            const size_t length = pattern[0] == '*' ? strlen(pattern) : 1;
            if (length > longest && fnmatch(pattern, name, FNM_CASEFOLD) == 0) {
                chosen = format;
                longest = length;
            }
        }
    }
    return chosen;
}
