/* cprof-report: loads profiles, chooses rows, and hands them to a format. */
#include "base/escape.h"
#include "base/output_file.h"
#include "profile/analysis/diff.h"
#include "profile/load.h"
#include "report/destination.h"
#include "report/progress.h"
#include "report/rows.h"
#include "view/dump.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum status { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

/* Messages quote names from files and the command line. */
static void tell_user(const char *kind, const char *message)
{
    char *safe = escaped_copy(message);
    (void)fprintf(stderr, "cprof-report: %s%s\n", kind, safe);
    free(safe);
}

static void tell_note(const char *message)
{
    tell_user("note: ", message);
}

static void tell_verdict(const char *reason)
{
    tell_user("", reason);
}

/* Not an error: a script may name every place where the files could be. */
static void warn_of_missing_folders(const char *option, struct words folders)
{
    for (size_t i = 0; i < folders.count; i++) {
        if (access(folders.items[i], F_OK) == 0)
            continue;
        char *message = format_string("%s %s: %s", option, folders.items[i], strerror(errno));
        tell_note(message);
        free(message);
    }
}

static struct profile *load(const struct options *options, struct error *error)
{
    struct load_options wanted = {
        .paths = words_of(options->paths),
        .debug_dirs = words_of(options->debug_dirs),
        .threads = words_of(options->threads),
        .events = words_of(options->events),
        .since = options->since,
        .time_from = options->time_from,
        .diff = options->diff,
        .from_ns = options->from_ns,
        .to_ns = options->to_ns,
        .timeline = options->to_ns || options->format->needs_timeline,
        .no_demangle = options->no_demangle,
        .inlines = options->inlines,
        .site_lines = options->call_sites || options->format->needs_site_lines,
        .calls_by_thread = options->format->needs_thread_calls,
        .uncalled = options->uncalled,
        .progress = progress_show,
    };
    for (size_t i = 0; i < options->views.count; i++)
        wanted.site_lines |= options->views.items[i].view->needs_site_lines;
    for (size_t i = 0; i < options->views.count; i++)
        wanted.timeline |= options->views.items[i].view->print == print_timeline;
    warn_of_missing_folders("--debug-dir", wanted.debug_dirs);
    warn_of_missing_folders("--source-dir", words_of(options->source_dirs));
    struct profile *profile = profile_load(&wanted, error);
    progress_clear();
    if (profile)
        label_functions(profile, options);
    return profile;
}

static bool wants_color(const struct options *options, int fd)
{
    if (options->color != COLOR_AUTO)
        return options->color == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fd) && !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* 0 for a file or pipe, which has no width unless COLUMNS gives the standard output one. */
static size_t terminal_width(int fd)
{
    const char *columns = fd == STDOUT_FILENO ? getenv("COLUMNS") : NULL;
    if (columns && *columns && !columns[strspn(columns, "0123456789")])
        return strlen(columns) < sizeof "9999" ? strtoul(columns, NULL, 10) : 0;
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static bool write_report(struct output *out, const struct options *options,
                         const struct profile *profile, struct error *error)
{
    if (options->help) {
        print_help(out);
        return true;
    }
    if (options->version) {
        put_string(out, "cprof-report " CPROF_VERSION "\n");
        return true;
    }
    bool csv = options->format->write == write_csv;
    struct style style = {csv, .color = !csv && wants_color(options, *out->fd),
                          .brief = options->brief, .width = terminal_width(*out->fd)};
    if (options->dump && !print_dump(out, &style, words_of(options->paths), error))
        return false;
    if (!profile)
        return true;
    struct rows rows;
    rows_choose(&rows, options, profile);
    rows.request.style = style;
    rows.request.warn = tell_note;
    bool written = options->format->write(out, &rows.request, error);
    rows_free(&rows);
    return written;
}

static enum status deliver(const struct options *options, const char *path,
                           const struct profile *profile, struct error *error)
{
    struct output_file file;
    if (!output_file_open(&file, path, error))
        return STATUS_FAILED;
    if (profile && options->format->binary && isatty(file.fd)) {
        output_file_discard(&file);
        fail(error, "%s is a binary format, not for a terminal; add -o FILE",
             options->format->name);
        return STATUS_USAGE;
    }
    struct output out = output_to_fd(&file.fd);
    bool written = write_report(&out, options, profile, error);
    if (written)
        written = output_file_finish(&file, output_flush(&out), error);
    else
        output_file_discard(&file);
    output_free(&out);
    return written ? STATUS_OK : STATUS_FAILED;
}

/* What a written report leaves to say on stderr. Returns the exit status. */
static int conclude(const struct options *options, const struct profile *profile)
{
    for (size_t i = 0; !options->format->holds_notes && i < profile->notes.count; i++)
        tell_note(profile->notes.items[i].message);
    if (!options->gated)
        return STATUS_OK;
    if (options->events.count)
        return (int)profile_gate_events(profile, words_of(options->functions), options->fail_above,
                                        tell_verdict);
    struct error reason;
    enum verdict verdict =
        profile_gate(profile, words_of(options->functions), options->fail_above, &reason);
    tell_verdict(reason.message);
    return (int)verdict;
}

static int run(const struct options *options)
{
    struct error error;
    struct profile *profile = NULL;
    int status = STATUS_FAILED;
    /* --dump alone loads nothing, so that it works on a file that will not load. */
    bool only_dump = options->dump && !options->views.count && !options->gated;
    if (options->help || options->version)
        status = (int)deliver(options, NULL, NULL, &error);
    else if ((only_dump || (profile = load(options, &error))) &&
             destination_is_safe(options, profile, &error))
        status = (int)deliver(options, options->output, profile, &error);

    if (status != STATUS_OK)
        tell_user("", error.message);
    else if (profile)
        status = conclude(options, profile);
    if (profile)
        profile_free(profile);
    return status;
}

int main(int argc, char **argv)
{
    /* As failed writes, these leave --fail-above its status and no half-written file. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    struct options options;
    struct error error;
    int status = STATUS_USAGE;
    if (options_parse(&options, argc, argv, &error)) {
        status = run(&options);
    } else {
        tell_user("", error.message);
        (void)fputs("Try 'cprof-report --help'.\n", stderr);
    }
    options_free(&options);
    return status;
}
