/* profile.h: the one checked model behind every view and export.
 *
 * Tables are plain arrays, and an id is an index into one; NO_ID is none. Only builder.h makes a
 * profile, so every id is in range and every sum is consistent. Strings are interned in `strings`:
 * equal ones have equal addresses. They are the user's bytes, not yet escaped. */
#pragma once
#include "base/map.h"
#include "base/memory.h"
#include "base/string_pool.h"
#include "cprof_format.h"

#include <stdbool.h>
#include <string.h>

struct object;

/* What some samples of one event stand for. */
struct amount {
    uint64_t value;  /* In the event's raw unit: see event_value. Signed, for a level. */
    uint64_t hits;   /* Distinct samples. */
    double variance; /* Of `value`; 0 for an exact event. */
};

/* An amount for each of the profile's events: see profile_amount. Zeroed, it is all zeros and
 * takes no room. */
struct measure {
    uint32_t row;
};

/* Ids that lie side by side in the profile's `lists`: see profile_list. */
struct id_list {
    uint32_t start, count;
};

enum { NS_PER_SECOND = 1000000000 };
/* Wall, heap and heap-live each make two, and contexts give calls and call_seqs. */
enum { PROFILE_EVENTS_MAX = CPROF_EVENT_KINDS + 3 + 2 };

struct event {
    const char *name;        /* "cpu", "heap-bytes"... */
    const char *unit;        /* "seconds", "bytes", "allocations" or "events". */
    const char *unavailable; /* Why; only in `missing_events`. */
    double scale;            /* From a raw value to `unit`. */
    bool is_time, exact;
    bool from_contexts;  /* Its samples are the counted calls. */
    bool is_level;       /* An amount held, so that a later figure may be the lower. */
    bool is_peak;        /* The same at one moment of the run, so that differences mean nothing. */
    uint64_t shrinkage;  /* Of a level under --since: the sum of its negative samples, negated. */
    uint64_t period;     /* Raw, as asked for. 0 if exact or off; the mean if inputs differ. */
    struct amount total; /* With both of the next two. */
    struct amount overhead, left_out; /* The second is what profile_slice took away. */
    uint64_t unsampled;               /* Raw. Not part of `total`. */
    uint64_t expected; /* What the clocks say that `total` should be; 0 if they cannot. */
    uint32_t base;     /* The same event in `base`, or NO_ID. */
};

enum {
    HOOKS_THAT_COUNT = CPROF_HOOKS_INSTRUMENT | CPROF_HOOKS_PG | CPROF_HOOKS_PG_LEAN |
                       CPROF_HOOKS_LIBCALLS | CPROF_HOOKS_PATCH
};

/* The symbol of the made-up function that stacks hang from if their outer part is unknown. */
#define INCOMPLETE_STACKS "[incomplete]"

enum ending { ENDED_EXIT, ENDED_RUNNING, ENDED_UNFINISHED };

struct process {
    uint32_t pid, parent_pid;
    uint32_t program; /* An image, or NO_ID. */
    uint32_t hooks;   /* cprof_hooks: see hook_name. */
    uint32_t flags;   /* cprof_process_flags. */
    enum ending ended;
    bool is_snapshot;
    bool is_damaged;     /* Some of its calls are missing. */
    bool was_subtracted; /* Its figures start at the snapshot that --since names. */
    bool lends_time;     /* The run that --time-from names. */
    bool was_replaced;   /* By exec: another process of the profile went on under its pid. */
    bool is_first;       /* Of its run: no other process of the run started it. */
    const char *host, *directory; /* Never NULL. */
    struct id_list command;       /* Ids in `strings`: see process_argument. */
    uint64_t run_id, start_ns, wall_ns, cpu_ns, paused_cpu_ns;
    uint64_t paused_ns;   /* The part of wall_ns with recording off. */
    uint64_t timeline_ns; /* Where `start_ns` is on the timeline. */
    uint64_t copied_ns;   /* If its file is a copy, when that was made; since 1970. */
};

/* With its pid, this tells a process from any other, in whichever file it is met. */
static inline uint64_t process_key(const struct process *process)
{
    return process->run_id * 31 + process->start_ns;
}

struct thread {
    uint32_t process;
    uint32_t tid;     /* 0 for a row that stands for several. */
    uint64_t threads; /* How many it stands for. */
    const char *name; /* Never NULL. */
    uint64_t calls, cpu_ns;
    bool calls_known;
    struct measure self, overhead; /* Self leaves overhead out. */
};

/* One build of a program or shared object. */
struct image {
    const char *path;     /* As recorded; a label if there was no file. */
    const char *name;     /* Its last component. */
    const char *build_id; /* In hex, or "". */
    uint64_t file_size, file_mtime_ns;
    uint32_t flags;        /* cprof_module_flags. */
    struct object *object; /* The very build that ran, or NULL if it is not to be had. */
    const char *problem;   /* Why names are missing for lack of `object`; else NULL. */
    struct measure self;
};

/* An image as one program used it. Sorted by program, with the program's own row first. */
struct image_use {
    uint32_t program, image; /* Images; `program` may be NO_ID. */
    struct measure self;
};

struct function {
    const char *name;   /* For people. Never NULL. */
    const char *label;  /* As tables show it. NULL unless the user named a function. */
    const char *symbol; /* Mangled, less any clone suffix; `name` where there is no symbol. */
    /* The symbols, with a newline after each, of other functions that were folded into its code,
     * and whose figures it so includes; else NULL. `folded_names` has them as people know them. */
    const char *folded_symbols, *folded_names;
    const char *file; /* NULL if unknown. */
    const char *unit; /* A static's file name, with no directory; "" if unknown; else NULL. */
    uint32_t line;
    uint32_t ordinal; /* Tells apart statics of one image that nothing else does. */
    uint32_t image;   /* The first of `images`, or NO_ID. */
    uint64_t address; /* Link-time, in `image`; 0 if it has no code of its own there. */
    uint64_t size;
    bool has_symbol;  /* Otherwise it is "[libfoo.so]" or "[prog+0x1234]". */
    bool shares_name; /* Another function has this `name`: show the file too. */
    bool calls_known, seqs_known, total_known;
    bool calls_inexact; /* Some way into it was not counted, so `calls` is a lower bound. */
    bool vanished;      /* Under a diff: only the base has it. */
    uint64_t calls, call_seqs;
    uint64_t first_seq; /* 0 if unknown. */
    struct measure self, total;
    struct id_list images;
    struct id_list callers, callees; /* Arcs, by the other function's id. */
    uint32_t base;                   /* The same function in `base`, or NO_ID. */
};

/* One for each caller and callee. */
struct arc {
    uint32_t caller; /* NO_ID for a thread's first function. */
    uint32_t callee;
    uint64_t calls, call_seqs;
    uint64_t first_seq; /* 0 if unknown. */
    struct measure total;
    struct id_list sites;
    bool calls_known, seqs_known, total_known;
    bool is_indirect; /* Counted through code without hooks, which the stacks show in between. */
};

/* One call instruction's part of an arc. Several may share a line. It knows what its arc knows. */
struct site {
    uint32_t arc;
    uint32_t location; /* NO_ID if unknown. */
    uint64_t calls;
    struct measure total;
};

/* A function whose code was inlined at some location. */
struct inlining {
    const char *name, *symbol;
    const char *file; /* Where it is defined; NULL if unknown. */
    uint32_t line;
    const char *call_file; /* Where it was inlined; NULL if unknown. */
    uint32_t call_line;
    uint32_t outer; /* The inlining that holds this one, with a lower id; NO_ID in the host. */
};

struct location {
    uint64_t address; /* Link-time. For a call, an address within the call instruction. */
    const char *file; /* NULL if unknown. */
    uint32_t line;    /* 0 if unknown. */
    uint32_t image;
    uint32_t inlining;    /* The innermost that holds this line, or NO_ID. */
    bool is_inlined_call; /* `address` is in the inlined callee, and the line is of its call. */
};

/* Sampled stacks, with their call sites. Repeats of a recursion are left out, but a function or a
 * site may still be on a stack twice. Parents have lower ids. */
struct frame {
    uint32_t parent;
    uint32_t function;
    uint32_t site; /* The call that entered `function`; NO_ID where none was recorded. */
    uint32_t node;
    uint32_t counted_site; /* Of the indirect arc that counted the same call, or NO_ID. */
};

/* The same stacks by function alone, joined with the contexts: see builder/nodes.c. Parents have
 * lower ids; siblings are linked largest first. */
struct node {
    uint32_t parent, first_child, next_sibling;
    uint32_t function;
    struct measure self, total;
    bool is_context; /* Its calls are known. */
    uint64_t calls, call_seqs;
};

/* Overhead is not among the samples. */
struct sample {
    uint32_t thread;
    uint32_t frame;    /* Its function owns the sample. */
    uint32_t location; /* NO_ID where only the stack is known. */
    uint32_t event;
    struct amount amount;
};

/* Part of what one thread counted at one site. Parts add up modulo 2^64. */
struct thread_calls {
    uint32_t thread, site;
    uint32_t arc; /* The site's. */
    bool has_stack;
    uint64_t calls, pair_seqs, callee_seqs, first_seq;
};

/* The structs from here to `note` are facts: facts.c says how each is summed, copied and stored. */

struct block {
    uint32_t function;
    uint32_t location; /* Within the call of the hook: the block goes on from address + 1. */
    uint32_t thread;   /* NO_ID, for all threads, in any profile that profile_load returns. */
    uint64_t count;
};

/* The calls counted on one path from a thread's first function. */
struct context {
    uint32_t thread, frame;
    uint64_t calls;
};

/* The first is a glob's, and the second a function's. */
enum { CHOICE_HAS_MATCHED = 1, CHOICE_MAY_MISS_RETURNS = 2 };

/* A glob of CPROF_LATENCY, or a function that one chose. */
struct latency_choice {
    const char *name;
    const char *refusal; /* Why the function could not be timed, or NULL. */
    uint64_t is_glob, flags;
};

/* The next three are one thread's timed calls of a function. analysis/latency.h adds them up. */
struct latency_sum {
    uint32_t thread, function;
    uint64_t entered, total_ns, min_ns, max_ns;
};

struct latency_bucket {
    uint32_t thread, function;
    uint64_t bucket; /* See cprof_latency.h. */
    uint64_t calls;
};

struct slow_call {
    uint32_t thread, frame;
    uint64_t elapsed_ns;
    uint64_t start_ns; /* Since 1970. */
    uint64_t tid;
    uint64_t times; /* 1, so that --since takes it away again. */
};

/* Part of the event `blocked`: what the thread was waiting in, and for what. */
struct wait {
    uint32_t thread, frame;
    uint32_t location;       /* As in a sample. */
    const char *system_call; /* NULL if unknown. */
    const char *object;      /* The symbol of the variable that holds the futex, or NULL. */
    uint64_t offset;         /* Within that; without one, the futex's address, or 0. */
    uint64_t ns, hits;
};

/* A thread whose calls cannot be told from other threads', as in a merged file. They are all
 * listed in `thread_calls` under `pool`. */
struct pooled_thread {
    uint32_t thread, pool;
};

/* Some of an event that no sample stands for: see shortfalls.h. */
struct shortfall {
    uint32_t event;
    uint64_t cause, amount, detail;
};

/* A stretch of a thread's life in one place, over which `value` is spread evenly. */
struct moment {
    uint32_t thread, event;
    uint32_t frame, location;  /* As in a sample; the frame of overhead is NO_ID. */
    uint64_t start_ns, end_ns; /* From the start of the run. A counter's may be equal. */
    uint64_t clock; /* For a reader: 1 + the process whose start its times count from instead. */
    uint64_t value, hits;
    uint64_t
        level; /* How often its timeline was thinned: `value` includes the entries that went. */
};

/* The bytes that a process held from some time on. See heap_levels.h. */
struct heap_level {
    uint64_t run_id, pid;
    uint64_t time_ns; /* Since 1970. */
    uint64_t bytes;
};

struct note {
    const char *code, *message;
};

struct summary {
    uint64_t paused_ns;  /* For each run, the most that a process was paused. */
    bool paused_unknown; /* Older files say only that there was a pause. */
    uint64_t calls, threads;
    uint64_t inexact_functions;                 /* Those whose calls are a lower bound. */
    uint64_t wall_ns, cpu_ns;                   /* Wall time: each run's span, summed. */
    uint32_t hooks;                             /* cprof_hooks, of any process. */
    bool calls_known, seqs_known, totals_known; /* For any function. */
    bool stacks_are_whole;                      /* Unwound, so that every total is known. */
    bool clocks_known;                          /* A gmon.out has no wall or CPU time. */
    bool time_is_borrowed;                      /* By --time-from. */
};

struct profile {
    struct summary summary;
    ARRAY(struct event) events; /* The columns: those recorded and asked for. May be empty. */
    ARRAY(struct event) missing_events;
    ARRAY(struct process) processes;
    ARRAY(struct thread) threads;
    ARRAY(struct image) images;
    ARRAY(struct object *) objects; /* Those of the images, each once, to be closed. */
    ARRAY(struct image_use) image_uses;
    ARRAY(struct function) functions;
    ARRAY(struct arc) arcs;
    ARRAY(struct site) sites;
    ARRAY(struct location) locations;
    ARRAY(struct inlining) inlinings;
    ARRAY(struct frame) frames;
    ARRAY(struct node) nodes;
    uint32_t first_root; /* A node, or NO_ID. */
    ARRAY(struct sample) samples;
    ARRAY(struct block) blocks;
    ARRAY(struct context) contexts;
    ARRAY(struct latency_choice) latency_choices;
    ARRAY(struct latency_sum) latency_sums;
    ARRAY(struct latency_bucket) latency_buckets;
    ARRAY(struct slow_call) slow_calls;
    ARRAY(struct wait) waits;
    ARRAY(struct pooled_thread) pooled_threads;
    ARRAY(struct thread_calls) thread_calls; /* If asked for at load. */
    ARRAY(struct shortfall) shortfalls;
    ARRAY(struct moment) moments;         /* If asked for at load. By thread, then by start. */
    ARRAY(struct heap_level) heap_levels; /* With the timeline. */
    ARRAY(struct note) notes;
    ARRAY(const char *) inputs; /* The files read, which an output must not replace. */
    struct profile *base;       /* Owned; NULL without a diff. */
    ARRAY(struct amount) amounts;
    uint32_t amount_rows;
    ARRAY(uint32_t) lists;
    struct string_pool strings;
};

void profile_free(struct profile *profile);

/* Adds a note, unless the same one is there. */
void profile_note(struct profile *profile, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool profile_has_note(const struct profile *profile, const char *code);

/* Sets `shares_name`, after functions were added. */
void mark_shared_names(struct profile *profile);

/* Whether the note follows from the figures, so that loading them again would bring it back. */
bool note_is_derived(const struct note *note);

static inline struct amount profile_amount(const struct profile *profile, struct measure measure,
                                           size_t event)
{
    return measure.row ? profile->amounts.items[(measure.row - 1) * profile->events.count + event]
                       : (struct amount){0};
}

static inline uint32_t profile_list(const struct profile *profile, struct id_list list, size_t at)
{
    return profile->lists.items[list.start + at];
}

static inline const char *process_argument(const struct profile *profile,
                                           const struct process *process, size_t at)
{
    return profile->strings.texts.items[profile_list(profile, process->command, at)];
}

/* Under --time-from, the threads of the counted run have no samples. */
static inline bool thread_was_timed(const struct profile *profile, const struct thread *thread)
{
    return !profile->summary.time_is_borrowed ||
           profile->processes.items[thread->process].lends_time;
}

/* A new string: the next of a function's `folded_names`, which it steps past. NULL after the last.
 */
static inline char *next_folded_name(const char **names)
{
    const char *end = *names ? strchr(*names, '\n') : NULL;
    if (!end)
        return NULL;
    char *name = format_string("%.*s", (int)(end - *names), *names);
    *names = end + 1;
    return name;
}

static inline bool calls_are_lower_bound(const struct function *function)
{
    return function->calls_known && function->calls_inexact;
}

static inline void amount_add(struct amount *sum, struct amount more)
{
    sum->value += more.value;
    sum->hits += more.hits;
    sum->variance += more.variance;
}

/* A raw value in the event's `unit`. */
double event_value(const struct event *event, uint64_t raw);

/* What a sample of the program stood for on average, raw; 0 without any. cprof's own are left out:
 * it holds the signal back while it patches code, and one sample then stands for all of that. */
uint64_t event_achieved_period(const struct event *event);

/* One standard deviation, in the event's `unit`. */
double event_error(const struct event *event, struct amount amount);

/* What shares are of: all the event's samples, less overhead and any that are negative. */
uint64_t event_whole(const struct event *event);

/* Of that whole; 0 if there is none. */
double event_percent(const struct event *event, uint64_t raw);

/* The event of that name, or NO_ID. */
uint32_t profile_event(const struct profile *profile, const char *name);

/* "exit", "running" or "unfinished". */
const char *ending_name(enum ending ending);

/* The name of the bit 1 << `bit` of cprof_hooks; NULL past the last. */
const char *hook_name(unsigned bit);
