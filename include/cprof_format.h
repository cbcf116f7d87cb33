/* cprof_format.h: the profile as the runtime writes it and the tools read it. See cprof(5).
 *
 * A file is a header and then records, each an array of items of one kind. The process counts
 * straight into a shared mapping of it: an item is filled before its record's count covers it, and
 * a record before its tag is set, so the file is valid at every instant. All is little-endian. */
#pragma once
#include <stdint.h>

#include "cprof_events.h"

#define CPROF_VERSION "1.0.0"
#define CPROF_MAGIC "\177cprof\r\n"

enum {
    CPROF_MAGIC_SIZE = 8,
    CPROF_FORMAT_VERSION = 3,
    CPROF_RECORD_ALIGN = 32,
    CPROF_REF_UNIT = 8,
    CPROF_BUILD_ID_MAX = 32,
    CPROF_THREAD_NAME_SIZE = 16,
};

/* An item's offset in the file divided by CPROF_REF_UNIT; 0 is none. In a file that was cut off, or
 * copied while it grew, a reference may lead nowhere. */
typedef uint32_t cprof_ref;

/* A module's `id`; 0 for an address in no known module. */
typedef uint16_t cprof_module_id;

enum cprof_file_kind {
    CPROF_FILE_PROCESS = 0, /* One process, by address: the records below. */
    CPROF_FILE_MERGED = 1,  /* Any number, by name: written by cprof-report. */
};

struct cprof_file_header {
    uint8_t magic[CPROF_MAGIC_SIZE];
    uint32_t version;
    uint32_t kind;
    uint64_t run_id; /* Shared by the files of one run. */
    uint64_t used;   /* Where the last record ends. A shorter file has been cut off. */
};

enum cprof_tag {
    CPROF_TAG_END = 0, /* Space not yet used. */
    CPROF_TAG_PADDING = 1,
    CPROF_TAG_PROCESS = 2, /* Always the first record. */
    CPROF_TAG_TEXT = 3,    /* Items are bytes: NUL-terminated strings. */
    CPROF_TAG_MODULE = 4,
    CPROF_TAG_EVENT = 5,
    CPROF_TAG_THREAD = 6,
    CPROF_TAG_ARC = 7, /* This and the next five belong to a thread. */
    CPROF_TAG_NODE = 8,
    CPROF_TAG_SAMPLE = 9,
    CPROF_TAG_BLOCK = 10,
    CPROF_TAG_LIBCALL = 11,
    CPROF_TAG_SLOT = 12,       /* Only in format 2. */
    CPROF_TAG_STACK_CALL = 16, /* Belongs to a thread. */
    CPROF_TAG_PATCHED_MODULE = 20,
    CPROF_TAG_CALL = 21, /* This and the next belong to a thread. */
    CPROF_TAG_ROUTED_CALL = 22,
    CPROF_TAG_CONTEXT = 24,  /* Belongs to a thread. */
    CPROF_TAG_SAMPLING = 28, /* This and the next two are in cprof_sampling.h. */
    CPROF_TAG_TIMELINE = 29,
    CPROF_TAG_MOMENT = 30,
    CPROF_TAG_FIRST_MERGED = 64, /* From here on, the records of merged files. */
};

/* Readers skip unknown tags, and the tail of an item that is longer than they know. */
struct cprof_record {
    uint32_t tag;
    uint32_t size; /* With this header; a multiple of CPROF_RECORD_ALIGN. */
    uint32_t item_size;
    uint32_t count; /* Items filled so far. */
    cprof_ref thread;
    uint32_t lane; /* Arcs: 0, or n for signal handlers that interrupted a hook of lane n - 1. */
    uint64_t reserved;
};

enum cprof_state {
    CPROF_STATE_STARTED = 0, /* Running or dead: struct cprof_writer tells which. */
    CPROF_STATE_EXITED = 1,
    CPROF_STATE_SNAPSHOT = 2,
};

/* Which hooks ran. */
enum cprof_hooks {
    CPROF_HOOKS_INSTRUMENT = 1 << 0,
    CPROF_HOOKS_PG = 1 << 1,
    CPROF_HOOKS_PG_LEAN = 1 << 2,
    CPROF_HOOKS_BLOCKS = 1 << 3,
    CPROF_HOOKS_LIBCALLS = 1 << 4,
    CPROF_HOOKS_PATCH = 1 << 5,
};

/* What the runtime lost or could not know. Each is a count of occurrences. */
enum cprof_loss {
    CPROF_LOSS_FILE_GROWTH,    /* The file could not grow: later items are missing from it. */
    CPROF_LOSS_CALLS,          /* Calls not counted, for lack of memory. */
    CPROF_LOSS_SAMPLES,        /* Samples not kept, for lack of memory. */
    CPROF_LOSS_EARLY_CALLS,    /* Calls before the C library was ready, as in ifunc resolvers. */
    CPROF_LOSS_SIGNAL_TAKEN,   /* The program installed its own handler for the sampling signal. */
    CPROF_LOSS_SIGNAL_BLOCKED, /* Samples dropped because they fell due with the signal blocked. */
    CPROF_LOSS_TIMERS,         /* Threads for which the kernel gave no timer or counter. */
    CPROF_LOSS_STACK_SWITCHES, /* Switches between coroutines: callers near them are approximate. */
    CPROF_LOSS_HEAP_UNSEEN,    /* Modules that call their own allocator directly, unseen. */
    CPROF_LOSS_LIBCALLS,       /* Imported functions whose calls could not be counted. */
    CPROF_LOSS_WAITS_UNSEEN =
        15, /* Wall samples for which /proc would not say where a thread was. */
    CPROF_LOSS_SLOTS = 16,
};

enum cprof_process_flags {
    CPROF_PROCESS_FORKED = 1 << 0,
    CPROF_PROCESS_PAUSED = 1 << 1,  /* Recording was off for some of the run. */
    CPROF_PROCESS_WAITED = 1 << 2,  /* It slept or waited at least once; known only at exit. */
    CPROF_PROCESS_UNWOUND = 1 << 5, /* Its stacks include functions without hooks. */
};

struct cprof_process {
    uint32_t pid, parent_pid;
    uint32_t state, hooks, flags;
    uint32_t machine; /* ELF's e_machine. */
    cprof_ref host, directory;
    cprof_ref command; /* `argument_count` strings, one after another. */
    uint32_t argument_count;
    uint64_t start_ns;        /* Since 1970. */
    uint64_t wall_ns, cpu_ns; /* Since the start, as of the exit or a recent sample. */
    uint64_t paused_cpu_ns;   /* The part of cpu_ns with recording off. */
    uint64_t losses[CPROF_LOSS_SLOTS];
    uint64_t paused_ns; /* The part of wall_ns with recording off. */
};

enum cprof_module_flags {
    CPROF_MODULE_PROGRAM = 1 << 0,
    CPROF_MODULE_NO_FILE = 1 << 1, /* The vDSO or generated code: `path` is only a label. */
    CPROF_MODULE_RUNTIME = 1 << 2, /* cprof's own shared library. */
};

/* Modules may overlap, since dlclose frees addresses: every address comes with its module. */
struct cprof_module {
    uint64_t bias; /* Run-time address less link-time address. */
    uint64_t start, end;
    uint64_t file_size, file_mtime_ns; /* To notice a rebuild where there is no build-id; or 0. */
    cprof_ref path;
    cprof_module_id id;
    uint8_t flags;
    uint8_t build_id_size;
    uint8_t build_id[CPROF_BUILD_ID_MAX];
};

#define CPROF_EVENT_KIND(kind, ...) kind,
enum cprof_event_kind { CPROF_EVENT_TABLE(CPROF_EVENT_KIND) CPROF_EVENT_KINDS };

/* One for each event that was asked for. */
struct cprof_event {
    uint32_t kind;
    cprof_ref unavailable; /* Why it could not be recorded; 0 if it was. */
    uint64_t period;       /* As asked for; 0 if exact, or if sampling was turned off. */
};

enum cprof_thread_flags {
    CPROF_THREAD_SHARED = 1 << 0, /* Stands for `threads` short-lived threads, one after another. */
    CPROF_THREAD_FINISHED = 1 << 1,
};

struct cprof_thread {
    uint32_t tid, flags;
    uint64_t threads;
    uint64_t cpu_ns;
    uint64_t calls; /* A recent figure. If the arcs add up to less, the rest was lost. */
    char name[CPROF_THREAD_NAME_SIZE]; /* NUL-padded. */
};

enum cprof_arc_flags {
    /* With neither of the first two, the callee was not active: `seqs` counts for the callee and
     * for the caller-callee pair. */
    CPROF_ARC_INNER = 1 << 0,   /* The callee was active but the pair not: counts for the pair. */
    CPROF_ARC_REPEAT = 1 << 1,  /* The pair was active: `seqs` means nothing. */
    CPROF_ARC_INLINED = 1 << 2, /* The call is at `pc`; `site` is the host function's. */
    CPROF_ARC_PG = 1 << 3,      /* From -pg: `callee` is `pc`, somewhere in the function. */
    CPROF_ARC_LEAN = 1 << 4,    /* No `caller` or `seqs`: the caller is the code at `site`. */
    CPROF_ARC_RECORD = 1 << 5,  /* The callee keeps a frame pointer. */
};

/* Calls from one place to one function. Several arcs may describe the same; they add up. An arc may
 * have no calls, having been entered before a fork or during a pause. */
struct cprof_arc {
    uint64_t calls;
    /* The call numbers that passed during those calls. Negative while one is open: to finish it,
     * add 1 and the calls of all the thread's arcs in this lane and higher ones. */
    int64_t seqs;
    /* A lane numbers its functions from 1. 0 if LEAN, and for a caller in no lane or another. */
    uint32_t function, caller_function;
    cprof_ref caller;   /* An arc whose callee is this one's caller; 0 for a first function. */
    cprof_ref self;     /* This arc or, if it is INNER or REPEAT, the one that it is a copy of. */
    uint64_t first_seq; /* 0 if unknown. */
    uint64_t pc;        /* The hook's return address: where the callee's code really is. */
    uint64_t site;      /* The callee's return address. */
    uint64_t callee; /* The function's address, which may be a PLT stub or another object's copy. */
    uint16_t flags;
    cprof_module_id pc_module, site_module, callee_module;
};

/* Under CPROF_CONTEXTS: a path of functions, none of them twice, and the calls that ended it. Each
 * lane has a root, with no `arc`, which stands for the thread. */
struct cprof_context {
    uint64_t calls;
    uint64_t unplaced; /* Calls below it that have no node, for lack of room. */
    uint32_t function; /* As in its arc. */
    cprof_ref parent;  /* Earlier in the same lane, or in a lower one. */
    cprof_ref arc;     /* One whose callee is the path's last function. */
    cprof_ref self;
};

enum cprof_stack_call_flags {
    CPROF_STACK_INCOMPLETE = 1 << 0, /* The callee has a caller, which could not be found. */
};

/* A call that the unwinder found on some stack. The caller is the callee of the arc `caller` if
 * there is one, and otherwise the code at `site`. */
struct cprof_stack_call {
    uint64_t site;   /* The return address, or 1 past an interrupted instruction's; 0 for none. */
    uint64_t callee; /* An address in the function: its start, where that is known. */
    cprof_ref caller;
    cprof_ref arc; /* The hooks' arc for the same call, or 0. It skips callers without hooks. */
    cprof_module_id site_module, callee_module;
    uint32_t flags;
};

/* A sampled stack is a path of calls. One that is already on the path is not added again, so a
 * node's caller need not be its parent's callee: recursion was left out between them. */
struct cprof_node {
    cprof_ref parent; /* Earlier in the file. */
    cprof_ref arc;    /* A stack call; or an arc, if only the hooks know of the call. */
};

enum cprof_sample_flags {
    CPROF_SAMPLE_OVERHEAD = 1 << 0,  /* Taken inside cprof; it has no stack. */
    CPROF_SAMPLE_CUT = 1 << 1,       /* Frames between `node` and `top` were left out. */
    CPROF_SAMPLE_RETURN_PC = 1 << 2, /* `pc` is a return address, as for heap. */
    CPROF_SAMPLE_NO_PC = 1 << 3,     /* Only the stack is known. */
    CPROF_SAMPLE_BLOCKED = 1 << 4, /* Of wall: the thread was waiting, and `site` says for what. */
};

/* A blocked sample's `site` is the system call's number plus 1, or 0 if unknown, shifted left by
 * this. Below that is the address of the futex, if it waited on one. */
enum { CPROF_WAIT_CALL_SHIFT = 48 };
#define CPROF_WAIT_OBJECT_MASK ((UINT64_C(1) << CPROF_WAIT_CALL_SHIFT) - 1)

/* The sample is that of `top`'s callee, unless `top` is an arc whose `pc` is in another machine
 * function than this `pc`. It is then the symbol's at `pc`, called from that callee. */
struct cprof_sample {
    uint64_t pc;
    uint64_t site; /* Before format 3: a guess at the return address into the top frame, or 0. */
    cprof_ref node;
    cprof_ref top; /* The innermost call, as a node's `arc`; 0 if there is no stack. */
    cprof_module_id pc_module;
    uint8_t event; /* A cprof_event_kind. */
    uint8_t flags;
    cprof_ref self; /* 0 before format 3. */
    uint64_t hits;  /* Distinct samples. */
    uint64_t value; /* What they stand for together, in the event's unit. */
};

/* Executions of a basic block, under -fsanitize-coverage=trace-pc. */
struct cprof_block {
    uint64_t pc; /* The hook's return address. */
    uint64_t count;
    cprof_module_id pc_module;
    uint16_t reserved[3];
};

/* Calls from one place to an imported function without hooks. The caller is the code at `site`. */
struct cprof_libcall {
    uint64_t site;
    uint64_t target; /* Where the import leads, which for an ifunc may have no symbol. */
    uint64_t calls;
    cprof_ref name;
    cprof_module_id site_module, target_module;
};

/* Whether CPROF_COUNT counts the calls within a module, or why not. */
enum cprof_patch_state {
    CPROF_PATCH_NOT_CHOSEN = 0,
    CPROF_PATCH_COUNTED = 1,
    CPROF_PATCH_HAS_HOOKS = 2,
    CPROF_PATCH_DECLINED = 3, /* It reads or moves its own code. */
    CPROF_PATCH_TOO_LATE = 4, /* Other threads may have been running it. */
    CPROF_PATCH_NO_MEMORY = 5,
    CPROF_PATCH_FORBIDDEN = 6,
};

struct cprof_patched_module {
    cprof_module_id module;
    uint16_t state;
    uint32_t functions;         /* That its unwind tables describe. */
    uint32_t inexact_functions; /* Those of them whose entry could not be patched. */
    uint32_t reserved;
};

/* Calls from one place to one function, counted by patched code. The caller is the code at `site`.
 */
struct cprof_call {
    uint64_t site;   /* The callee's return address. */
    uint64_t target; /* The callee's first byte. */
    uint64_t calls;
    uint32_t runtime_key;
    cprof_module_id site_module, target_module;
};

enum cprof_call_flags {
    CPROF_CALL_INEXACT = 1 << 0, /* Other ways into the callee are not counted. */
    CPROF_CALL_IMPORT = 1 << 1,  /* It has a `name`; `target` is a guess, or 0. */
    /* The callee's entry counted these calls too, under the same `site`. They are to be moved. */
    CPROF_CALL_FORWARDED = 1 << 2,
    CPROF_CALL_INFERRED = 1 << 3, /* `jump` is only somewhere in the likely caller. */
};

/* The same, where there is more to say. */
struct cprof_routed_call {
    struct cprof_call call;
    uint64_t jump; /* If not 0, the address after a tail call: the caller is the code there. */
    cprof_ref name;
    cprof_module_id jump_module;
    uint16_t flags;
};

_Static_assert(sizeof(struct cprof_call) == 32, "call layout");
_Static_assert(sizeof(struct cprof_routed_call) == 48, "routed call layout");
_Static_assert(sizeof(struct cprof_file_header) == CPROF_RECORD_ALIGN, "header layout");
_Static_assert(sizeof(struct cprof_record) == CPROF_RECORD_ALIGN, "record layout");
_Static_assert(sizeof(struct cprof_process) == 208, "process layout");
_Static_assert(sizeof(struct cprof_module) == 80, "module layout");
_Static_assert(sizeof(struct cprof_thread) == 48, "thread layout");
_Static_assert(sizeof(struct cprof_arc) == 72, "arc layout");
_Static_assert(sizeof(struct cprof_context) == CPROF_RECORD_ALIGN, "context layout");
_Static_assert(sizeof(struct cprof_stack_call) == 32, "stack call layout");
_Static_assert(sizeof(struct cprof_sample) == 48, "sample layout");
