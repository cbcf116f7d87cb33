#include "run/options.h"

#include "base/memory.h"
#include "run/values.h"
#include <stdio.h>
#include <string.h>

/* An option that stands for one of the runtime's variables. */
struct setting {
    const char *name, *alias;
    const char *variable;
    value_reader *read; /* NULL for a switch. */
    const char *value_name, *help;
    bool is_list; /* Repeats add up. */
};

static const struct setting settings[] = {
    {"--output", "-o", "CPROF_OUTPUT", read_output, "PATH",
     "The profile (cprof.out), or DIR/ for a file per process", false},
    {"--hz", NULL, "CPROF_HZ", read_hz, "N", "Samples per second (250); 0 takes none", false},
    {"--events", "--event", "CPROF_EVENTS", read_events, "LIST", "What to record (cpu)", true},
    {"--count", NULL, "CPROF_COUNT", read_globs, "[=GLOBS]",
     "Count every call, without a rebuild; or only in these files", true},
    {"--latency", NULL, "CPROF_LATENCY", read_globs, "GLOBS", "Time every call of these functions",
     true},
    {"--libcalls", NULL, "CPROF_LIBCALLS", NULL, "", "Count calls into shared libraries", false},
    {"--contexts", NULL, "CPROF_CONTEXTS", NULL, "", "With hooks: count each path of calls", false},
    {"--lean", NULL, "CPROF_LEAN", NULL, "", "With -pg: no call_seqs, at less cost", false},
    {"--no-unwind", NULL, "CPROF_UNWIND", NULL, "", "Take stacks from the hooks alone", false},
    {"--paused", NULL, "CPROF_PAUSED", NULL, "", "Start with recording off", false},
    {"--toggle", NULL, "CPROF_TOGGLE", read_signal, "SIGNAL",
     "Pause and resume on this signal, such as USR2", false},
    {"--signal", NULL, "CPROF_SIGNAL", read_signal, "SIGNAL", "The sampling signal (PROF)", false},
    {"--timeline-mb", NULL, "CPROF_TIMELINE_MB", read_megabytes, "N",
     "Room for the times of samples, in megabytes (1)", false},
    {"--room-mb", NULL, "CPROF_ROOM_MB", read_megabytes, "N",
     "Room for a daemon that gives up root, in megabytes (256)", false},
    {"--stacks-mb", NULL, "CPROF_STACKS_MB", read_megabytes, "N",
     "Room for sampled stacks, in megabytes (256)", false},
};

/* The value is then given only as --name=VALUE, and is 1 without that. */
static bool value_is_optional(const struct setting *setting)
{
    return setting->value_name[0] == '[';
}

void run_options_print_help(void)
{
    puts("Usage: cprof-run [OPTIONS] [--] PROGRAM [ARGS...]\n"
         "Profiles a program, its threads and its children, without relinking it.\n"
         "Calls are counted with --count, or if it was built with -pg or\n"
         "-finstrument-functions.\n");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const struct setting *setting = &settings[i];
        int width =
            printf("  %s%s%s%s%s", setting->alias ? setting->alias : "", setting->alias ? ", " : "",
                   setting->name, value_is_optional(setting) ? "" : " ", setting->value_name);
        printf("%*s%s\n", 26 - width, "", setting->help);
    }
    puts("  --force                 Run a program that cannot be profiled, for its children\n"
         "  -h, --help              Show this help\n"
         "  -V, --version           Show the version\n\n"
         "PATH may hold %p (pid), %h (host), %e (program), %q{VARIABLE} and %%.\n"
         "Events: cpu, wall, heap, heap-live; and, each with an optional :PERIOD, page-faults,\n"
         "cycles, instructions, cache-misses, branch-misses.\n\n"
         "Read the profile with cprof-report. The manual is cprof-run(1).");
}

/* Whether `word` is the option `name`, alone or as --name=VALUE or -nVALUE. */
static bool matches(const char *word, const char *name, const char **value)
{
    if (!name || strncmp(word, name, strlen(name)) != 0)
        return false;
    const char *rest = word + strlen(name);
    bool is_long = name[1] == '-';
    if (is_long && *rest && *rest != '=')
        return false;
    *value = *rest ? rest + is_long : NULL;
    return true;
}

static bool apply(const struct setting *setting, const char *text, bool repeated,
                  struct error *error)
{
    struct error cause;
    const bool turns_off = !strncmp(setting->name, "--no-", strlen("--no-"));
    char *value = setting->read ? setting->read(text, &cause) : copy_string(turns_off ? "0" : "1");
    if (!value)
        return fail(error, "%s '%s': %s", setting->name, text, cause.message);
    bool adds = repeated && setting->is_list;
    char *whole =
        format_string("%s%s%s", adds ? getenv(setting->variable) : "", adds ? "," : "", value);
    setenv(setting->variable, whole, true);
    free(whole);
    free(value);
    return true;
}

/* Reads the option at `*words`, and leaves `*words` at its last word. */
static bool parse_setting(char ***words, bool *given, struct error *error)
{
    const char *word = **words, *value = NULL;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const struct setting *setting = &settings[i];
        if (!matches(word, setting->name, &value) && !matches(word, setting->alias, &value))
            continue;
        if (!setting->read && value)
            return fail(error, "%s takes no value", setting->name);
        if (setting->read && !value)
            value = value_is_optional(setting) ? "1" : *++*words;
        if (setting->read && !value)
            return fail(error, "%s needs a value: %s %s", word, word, setting->value_name);
        bool repeated = given[i];
        given[i] = true;
        return apply(setting, value, repeated, error);
    }
    return fail(error, "unknown option '%s'", word);
}

static bool check_signals_differ(struct error *error)
{
    const char *toggle = getenv("CPROF_TOGGLE"), *sampling = getenv("CPROF_SIGNAL");
    if (toggle && strcmp(toggle, sampling ? sampling : "PROF") == 0)
        return fail(error, "--toggle %s: that is the sampling signal; choose another", toggle);
    return true;
}

bool run_options_parse(struct run_options *options, int argc, char **argv, struct error *error)
{
    bool given[COUNT_OF(settings)] = {false};
    char **word = argv + (argc > 0);
    *options = (struct run_options){.action = RUN_PROGRAM};
    for (; *word && **word == '-' && options->action == RUN_PROGRAM; word++) {
        if (strcmp(*word, "--") == 0) {
            word++;
            break;
        }
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0)
            options->action = RUN_HELP;
        else if (strcmp(*word, "--version") == 0 || strcmp(*word, "-V") == 0)
            options->action = RUN_VERSION;
        else if (strcmp(*word, "--force") == 0)
            options->force = true;
        else if (!parse_setting(&word, given, error))
            return false;
    }
    options->command = word;
    if (options->action != RUN_PROGRAM)
        return true;
    return *word ? check_signals_differ(error) : fail(error, "no program to run");
}
