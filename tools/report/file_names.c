#include "report/file_names.h"

#include "base/memory.h"
#include "base/path.h"

#include <fnmatch.h>

enum { PATTERNS_MAX = 12 };

static const struct {
    const char *patterns[PATTERNS_MAX];
    const char *what, *instead;
} unwritten[] = {
    {{"*.gz", "*.zst", "*.xz", "*.bz2", "*.lz4", "*.zip", "*.7z", "*.tar", "*.tgz"},
     "compressed files or archives",
     "leave that ending off and compress the result; pprof reads a plain .pb"},
    {{"*.png", "*.jpg", "*.jpeg", "*.gif", "*.webp", "*.bmp", "*.pdf", "*.ps", "*.eps", "*.svgz"},
     "this kind of picture",
     "use .svg for a flame graph, or .dot for a call graph that Graphviz can draw"},
    {{"*.tsv", "*.xls", "*.xlsx", "*.ods", "*.parquet", "*.db", "*.sqlite", "*.sqlite3"},
     "this kind of table",
     "use .csv"},
    {{"*.xml", "*.yaml", "*.yml", "*.toml", "*.jsonl", "*.ndjson"},
     "this kind of data",
     "use .json"},
    {{"*.doc", "*.docx", "*.odt", "*.rtf", "*.tex", "*.xhtml"},
     "this kind of document",
     "use .txt or .html"},
    {{"perf.data", "*.cpuprofile", "*.pftrace", "*.perfetto-trace", "*.jfr", "*.profdata"},
     "that tool's format",
     "use .pprof, .folded or .callgrind"},
};

bool check_output_name(const char *path, struct error *error)
{
    for (size_t kind = 0; kind < COUNT_OF(unwritten); kind++)
        for (size_t i = 0; i < PATTERNS_MAX && unwritten[kind].patterns[i]; i++)
            if (fnmatch(unwritten[kind].patterns[i], last_component(path), FNM_CASEFOLD) == 0)
                return fail(error,
                            "-o %s: cprof does not write %s; %s. With --format, any name will do",
                            path, unwritten[kind].what, unwritten[kind].instead);
    return true;
}
