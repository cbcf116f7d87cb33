#include "report/option_table.h"
#include "report/released_options.h"
#include <ctype.h>

#define FLAG(member) .id = OPTION_FLAG, .field = offsetof(struct options, member)
#define TEXT(member) .id = OPTION_TEXT, .field = offsetof(struct options, member)
#define LIST(member) .id = OPTION_LIST, .field = offsetof(struct options, member)
#define UNSUPPORTED(nearest) .help = (nearest), .id = OPTION_UNSUPPORTED

const struct option_row option_rows[] = {
    {"dump", 0, NULL, "the file's records, for debugging", FLAG(dump)},
    {"call-sites", 0, NULL, "split the call graph's arcs by the line of the call",
     FLAG(call_sites)},
    {"inverted", 0, NULL, "turn --tree and flame graphs bottom-up", FLAG(inverted)},
    {"inlines", 0, NULL, "give inlined functions their own rows and frames", FLAG(inlines)},

    {"function", 0, "GLOB", "keep matching functions (repeatable, as are the next two)",
     LIST(functions), .section = "Choosing rows"},
    {"image", 0, "GLOB", "keep matching programs and shared objects", LIST(images)},
    {"thread", 0, "GLOB", "keep threads that match by name or id", LIST(threads)},
    {"events", 0, "A,B", "show only these events (also --event)", LIST(events)},
    {"event", 0, "A,B", NULL, LIST(events)},
    {"during", 0, "FROM..TO", "keep the samples between these seconds of the run",
     .id = OPTION_DURING},
    {"sort", 0, "KEY", "self, total, calls, seqs, first or name", .id = OPTION_SORT},
    {"top", 0, "N", "show only the first N rows; 0 shows all", .id = OPTION_TOP},

    {"since", 0, "SNAPSHOT", "only what happened after that snapshot", TEXT(since),
     .section = "Comparing"},
    {"diff", 0, "BASE", "changes from another run or build", TEXT(diff)},
    {"fail-above", 0, "PCT", "with --diff, exit 3 if calls or --event heap grew over PCT%",
     .id = OPTION_FAIL_ABOVE},
    {"time-from", 0, "PROFILE", "take times from a run of the build without hooks",
     TEXT(time_from)},

    {"format", 0, "FORMAT", "one of the formats below", .id = OPTION_FORMAT, .section = "Output"},
    {"output", 'o', "FILE", "write to FILE, in the format that its name suggests", TEXT(output)},
    {"brief", 'b', NULL, "leave out the explanations", FLAG(brief)},
    {"color", 0, "WHEN", "auto, always or never", .id = OPTION_COLOR},
    {"colour", 0, "WHEN", NULL, .id = OPTION_COLOR},
    {"no-demangle", 0, NULL, "show C++ symbols as they are", FLAG(no_demangle)},
    {"demangle", 0, "[STYLE]", NULL, .id = OPTION_DEMANGLE},
    {"debug-dir", 0, "DIR", "search a tree for debug files and moved binaries (repeatable)",
     LIST(debug_dirs)},
    {"source-dir", 0, "DIR", "look here too for source files (repeatable)", LIST(source_dirs)},
    {"directory-path", 'I', "DIR:DIR", NULL, .id = OPTION_DIRECTORY_PATH},
    {"help", 'h', NULL, "show this help", FLAG(help)},
    {"version", 'v', NULL, "show the version", FLAG(version)},

    {"flat-profile", 'p', "[NAME]", "--flat, only for NAME if given", .id = OPTION_FLAT_PROFILE,
     .section = "As in gprof"},
    {"no-flat-profile", 'P', "[NAME]", "no flat profile, or one without NAME",
     .id = OPTION_NO_FLAT_PROFILE},
    {"graph", 'q', "[NAME]", "--call-graph, only for NAME and all it calls if given",
     .id = OPTION_GRAPH},
    {"no-graph", 'Q', "[NAME]", "no call graph, or one without NAME", .id = OPTION_NO_GRAPH},
    {"annotated-source", 'A', "[NAME]", "--annotate, for every function unless NAME is given",
     .id = OPTION_ANNOTATED_SOURCE},
    {"line", 'l', NULL, "by line: --lines for the flat profile, and --call-sites", FLAG(by_line)},
    {"display-unused-functions", 'z', NULL, "also list functions that never ran", FLAG(uncalled)},
    {"sum", 's', NULL, "sum the profiles into gmon.sum, which may be one of them", FLAG(sum)},

    {"all-lines", 'x', UNSUPPORTED("--annotate NAME")},
    {"debug", 'd', UNSUPPORTED("--dump")},
    {"exec-counts", 'C', UNSUPPORTED("--flat --sort calls")},
    {"external-symbol-table", 'S', UNSUPPORTED("--debug-dir DIR")},
    {"file-format", 'O', UNSUPPORTED("--format FORMAT")},
    {"file-info", 'i', UNSUPPORTED("--dump")},
    {"file-ordering", 'R', UNSUPPORTED("--sort first")},
    {"function-ordering", 'r', UNSUPPORTED("--sort first")},
    {"ignore-non-functions", 'D', UNSUPPORTED("--function GLOB")},
    {"inline-file-names", 0, UNSUPPORTED("--lines")},
    {"min-count", 'm', UNSUPPORTED("--sort calls --top N")},
    {"no-annotated-source", 'J', UNSUPPORTED("--annotate NAME")},
    {"no-exec-counts", 'Z', UNSUPPORTED("-PNAME")},
    {"no-static", 'a', UNSUPPORTED("--function GLOB")},
    {"no-time", 'N', UNSUPPORTED("-QNAME")},
    {"print-path", 'L', UNSUPPORTED("--format csv")},
    {"separate-files", 'y', UNSUPPORTED("--annotate NAME -o FILE")},
    {"static-call-graph", 'c', UNSUPPORTED("-z")},
    {"table-length", 't', UNSUPPORTED("--top N")},
    {"time", 'n', UNSUPPORTED("-qNAME")},
    {"traditional", 'T', UNSUPPORTED("--format gprof")},
    {"width", 'w', UNSUPPORTED("--format csv")},
    {NULL, 'B', UNSUPPORTED("--call-graph")},
    {NULL, 'e', UNSUPPORTED("-QNAME")},
    {NULL, 'E', UNSUPPORTED("-QNAME")},
    {NULL, 'f', UNSUPPORTED("-qNAME")},
    {NULL, 'F', UNSUPPORTED("-qNAME")},
    {NULL, 'k', UNSUPPORTED("-QNAME")},
    {0},
};

/* The views and then the rows above, by number. False past the last. */
static bool option_at(size_t index, struct option_row *row)
{
    for (const struct view *view = views; view->option; view++, index--)
        if (index == 0) {
            *row = (struct option_row){view->option, .argument = view->argument, .id = OPTION_VIEW};
            return true;
        }
    *row = option_rows[index];
    return is_option_row(row);
}

enum { LONGEST_OPTION = 32 };

/* Edits from one to the other, whatever their letter case. `name` is one of ours. */
static size_t edit_distance(const char *typed, const char *name)
{
    size_t costs[LONGEST_OPTION + 1];
    size_t length = strnlen(name, LONGEST_OPTION);
    for (size_t j = 0; j <= length; j++)
        costs[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((uint8_t)*typed) != name[j - 1]);
            size_t skipped = (costs[j] < costs[j - 1] ? costs[j] : costs[j - 1]) + 1;
            diagonal = costs[j];
            costs[j] = replaced < skipped ? replaced : skipped;
        }
    }
    return costs[length];
}

static bool fail_unknown(const char *name, struct error *error)
{
    const char *nearest = NULL;
    size_t least = strlen(name) / 3 + 2;
    struct option_row row;
    for (size_t i = 0; option_at(i, &row); i++) {
        size_t distance = row.id == OPTION_UNSUPPORTED ? least : edit_distance(name, row.name);
        if (distance < least) {
            least = distance;
            nearest = row.name;
        }
    }
    if (nearest)
        return fail(error, "unknown option --%s; did you mean --%s?", name, nearest);
    return fail(error, "unknown option --%s", name);
}

static bool is_supported(const struct option_row *row, const char *dashes, const char *typed,
                         struct error *error)
{
    return row->id != OPTION_UNSUPPORTED ||
           fail(error, "gprof's %s%s is not supported; the nearest is %s", dashes, typed,
                row->help);
}

bool option_named(const char *name, struct option_row *found, struct error *error)
{
    const char *other = NULL;
    struct option_row row;
    *found = (struct option_row){0};
    for (size_t i = 0; option_at(i, &row); i++) {
        if (row.name && strcmp(row.name, name) == 0) {
            *found = row;
            return is_supported(found, "--", name, error);
        }
        if (row.id == OPTION_UNSUPPORTED || strncmp(row.name, name, strlen(name)) != 0)
            continue;
        if (!found->name || option_release(row.name) < option_release(found->name)) {
            *found = row;
            other = NULL;
        } else if (option_release(row.name) == option_release(found->name) &&
                   (row.id == OPTION_VIEW || row.help)) {
            other = row.name;
        }
    }
    if (other)
        return fail(error, "--%s could be --%s or --%s", name, found->name, other);
    return found->name || fail_unknown(name, error);
}

bool option_lettered(char letter, struct option_row *found, struct error *error)
{
    for (const struct option_row *row = option_rows; is_option_row(row); row++)
        if (row->letter == letter) {
            *found = *row;
            return is_supported(row, "-", (char[]){letter, '\0'}, error);
        }
    return fail(error, "unknown option -%c", letter);
}
