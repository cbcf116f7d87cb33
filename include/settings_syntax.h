/* settings_syntax.h: what the CPROF_* variables may hold. The runtime reads them with this, and
 * cprof-run checks its options with it. Spaces around a value, and letter case, do not matter. */
#pragma once
#include <signal.h>

#include "cprof_format.h"
#include "span.h"

enum { DEFAULT_HZ = 250, MAX_HZ = 100000, MAX_MEGABYTES = 1 << 20 };

static inline bool parse_number(struct span text, uint64_t most, uint64_t *number)
{
    return span_number(span_trim(text), 10, number) && *number <= most;
}

/* Leaves `on` alone unless it succeeds. */
static inline bool parse_switch(struct span text, bool *on)
{
    static const char *const words[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (span_is(span_trim(text), words[i])) {
            *on = i % 2;
            return true;
        }
    return false;
}

struct event_type {
    const char *name;
    uint64_t default_period; /* Nonzero for a counter of perf_event_open. */
    uint64_t least_period;
};

static inline const struct event_type *event_type(enum cprof_event_kind kind)
{
#define EVENT_TYPE(kind, name, form, period, least, ...) {name, period, least},
    static const struct event_type types[CPROF_EVENT_KINDS] = {CPROF_EVENT_TABLE(EVENT_TYPE)};
#undef EVENT_TYPE
    return &types[kind];
}

/* One item of CPROF_EVENTS: NAME or NAME:PERIOD. */
struct event_choice {
    struct span name;
    enum cprof_event_kind kind; /* CPROF_EVENT_KINDS if the name is unknown. */
    uint64_t period;            /* 0 if none is given. */
    bool is_valid;
};

static inline struct event_choice parse_event(struct span item)
{
    struct event_choice choice = {.name = span_trim(span_split(&item, ':'))};
    while (choice.kind < CPROF_EVENT_KINDS && !span_is(choice.name, event_type(choice.kind)->name))
        choice.kind++;
    if (choice.kind == CPROF_EVENT_KINDS)
        return choice;
    const uint64_t least = event_type(choice.kind)->least_period;
    choice.is_valid = !item.length || (least && parse_number(item, INT64_MAX, &choice.period) &&
                                       choice.period >= least);
    return choice;
}

/* The name of a signal that a program may have to spare. NULL for others, and for real-time ones.
 */
static inline const char *spare_signal_name(int number)
{
    static const char *const names[] = {
        [SIGHUP] = "HUP",   [SIGINT] = "INT",   [SIGQUIT] = "QUIT",     [SIGUSR1] = "USR1",
        [SIGUSR2] = "USR2", [SIGALRM] = "ALRM", [SIGTERM] = "TERM",     [SIGURG] = "URG",
        [SIGXCPU] = "XCPU", [SIGPROF] = "PROF", [SIGVTALRM] = "VTALRM", [SIGWINCH] = "WINCH",
        [SIGIO] = "IO",     [SIGPWR] = "PWR",   [SIGSTKFLT] = "STKFLT"};
    return (size_t)number < sizeof names / sizeof *names ? names[number] : NULL;
}

/* A name, with or without SIG, or a number. 0 unless it is a spare or a real-time signal. */
static inline int parse_signal(struct span text)
{
    struct span name = span_trim(text);
    span_skip(&name, "SIG");
    const uint64_t first = (uint64_t)SIGRTMIN, last = (uint64_t)SIGRTMAX;
    uint64_t number = 0;
    if (parse_number(name, last, &number))
        return number >= first || spare_signal_name((int)number) ? (int)number : 0;
    number = 0;
    if (span_skip(&name, "RTMIN"))
        return !name.length || (span_skip(&name, "+") && parse_number(name, last - first, &number))
                   ? (int)(first + number)
                   : 0;
    if (span_skip(&name, "RTMAX"))
        return !name.length || (span_skip(&name, "-") && parse_number(name, last - first, &number))
                   ? (int)(last - number)
                   : 0;
    for (int spare = 1; spare < (int)first; spare++)
        if (spare_signal_name(spare) && span_is(name, spare_signal_name(spare)))
            return spare;
    return 0;
}

/* A piece of CPROF_OUTPUT. */
struct output_piece {
    enum { PIECE_LETTER, PIECE_PID, PIECE_HOST, PIECE_PROGRAM, PIECE_VARIABLE, PIECE_INVALID } kind;
    struct span text; /* The letter itself, or the variable's name. */
};

/* Takes the first piece off `rest`, which is not empty. */
static inline struct output_piece parse_output_piece(struct span *rest)
{
    const struct span whole = *rest;
    const struct output_piece letter = {PIECE_LETTER, {whole.start, 1}};
    *rest = (struct span){whole.start + 1, whole.length - 1};
    if (whole.start[0] != '%' || span_skip(rest, "%"))
        return letter;
    if (span_skip(rest, "q{")) {
        const size_t before = rest->length;
        const struct span name = span_split(rest, '}');
        return (struct output_piece){
            name.length && name.length < before ? PIECE_VARIABLE : PIECE_INVALID, name};
    }
    return (struct output_piece){.kind = span_skip(rest, "p")   ? PIECE_PID
                                         : span_skip(rest, "h") ? PIECE_HOST
                                         : span_skip(rest, "e") ? PIECE_PROGRAM
                                                                : PIECE_INVALID};
}
