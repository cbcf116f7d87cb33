/* process_reader.h: what the files that read a process's profile share. */
#pragma once
#include "profile/builder/symbolize.h"
#include "profile/files/process_file.h"
#include "profile/files/process_tail_calls.h"
#include "profile/files/process_timeline.h"
#include "profile/timeline.h"

struct module {
    uint64_t bias, start, end;
    uint32_t image;
    bool is_runtime;
    bool is_generated; /* A mapping that holds no ELF image. */
    bool has_pg_hooks;
    bool is_patched;
};

/* What an arc of the file became. Zero until `callee_plus_one` is set. */
struct arc_meaning {
    uint32_t callee_plus_one;
    uint32_t caller, site;
    bool has_caller, has_site;
};

/* The items of one record, so that a reference can be turned into a dense index. */
struct item_span {
    const struct file_record *record;
    size_t first_index; /* Among the items with this tag. */
};

struct item_index {
    ARRAY(struct item_span) spans; /* In file order. */
    size_t count;
};

/* How many of a thread's sequence numbers a function or a pair has been given. */
struct given_seqs {
    uint64_t seqs;
    uint32_t thread_number;
};

/* The names of generated code. They are sought only if there is such code. */
struct jit_code {
    bool was_sought;
    uint32_t image; /* Or NO_ID. */
};

struct process_reader {
    struct builder *builder;
    const struct profile_file *file;
    struct cprof_process process;
    uint32_t process_id;
    uint32_t events[PROFILE_EVENTS_MAX]; /* The builder's id for each event type, or NO_ID. */
    ARRAY(struct module) modules;
    struct map module_ids;
    struct jit_code *jit;
    struct item_index arcs, nodes, stack_calls;
    struct item_index contexts;
    uint32_t *context_frames; /* Each one's frame plus one; 0 until it has one. */
    uint64_t unplaced_calls;
    struct arc_meaning *arc_meanings;
    struct cprof_arc *old_arcs; /* By index, for formats 1 and 2; else NULL. */
    uint32_t *node_frames;      /* See process_stacks.c. */
    /* A builder's arc at twice its id, a function at that plus 1. */
    ARRAY(struct given_seqs) given;
    struct process_timeline timeline;
    struct tail_calls tail_calls;
    uint32_t threads_read;
    uint64_t broken_references, lost_calls, cut_samples;
    uint64_t heap_peak;    /* The number of the peak that counts: see struct cprof_holder. */
    struct map hook_kinds; /* By function: whether -pg's. */
    struct map hooked_symbols;
    const char *hooked_twice; /* A function with both kinds. */
};

/* The records of one thread, in file order. */
struct thread_records {
    const struct file_record *const *items;
    size_t count;
    uint32_t thread;
};

/* A path, name or reason; `otherwise` if `ref` leads to none. */
const char *reader_text(const struct process_reader *reader, cprof_ref ref, const char *otherwise);

void index_items(const struct profile_file *file, enum cprof_tag tag, struct item_index *index);

/* The index of the first item of one of the indexed records. */
size_t first_index_of(const struct item_index *index, const struct file_record *record);

/* Copies the item that `ref` leads to, and returns its index; NO_ID if it leads nowhere. */
uint32_t item_find(const struct process_reader *reader, const struct item_index *index,
                   cprof_ref ref, void *item, size_t size);

/* NULL if the file names no such module. */
struct module *reader_module(const struct process_reader *reader, cprof_module_id id);

/* The image of the process's perf map, if it has one that names the address; otherwise NO_ID. */
uint32_t jit_image_at(const struct process_reader *reader, uint64_t address);

/* A run-time address as its image knows it. */
struct code_address reader_address(const struct process_reader *reader, cprof_module_id id,
                                   uint64_t address);

/* The function whose machine code is at a run-time address. */
uint32_t reader_function_at(struct process_reader *reader, cprof_module_id id, uint64_t address);

/* Finds which modules have -pg's hooks. Call before any function is looked up. */
void survey_arcs(struct process_reader *reader);

/* Fills `old_arcs` if the file needs it. Call before any arc is read. */
void convert_old_arcs(struct process_reader *reader);

/* As profile_file_item, for an arc of any format. */
cprof_ref stored_arc(const struct process_reader *reader, const struct file_record *record,
                     uint32_t at, struct cprof_arc *arc);

/* The arc at `ref` with its meaning, site included; NULL if there is none. */
const struct arc_meaning *reader_arc(struct process_reader *reader, cprof_ref ref,
                                     struct cprof_arc *arc);

/* The frame of a node that has been read; NO_ID for an empty stack. Copies the node. */
uint32_t reader_node_frame(struct process_reader *reader, cprof_ref ref, struct cprof_node *node);

/* The frame for a stack and one more call, which is an arc or a stack call. */
uint32_t reader_push(struct process_reader *reader, uint32_t parent, cprof_ref ref);
bool reader_is_stack_call(const struct process_reader *reader, cprof_ref ref);
void read_thread_stacks(struct process_reader *reader, const struct thread_records *records);

/* Marks the arcs that pass through code without hooks, even if no sample saw them. Format 3 only.
 */
void mark_indirect_arcs(struct process_reader *reader);

enum { ARC_BATCH = 16 };

/* Looks up a batch of arcs before they are read, so that their cache misses overlap. */
void prepare_arcs(struct process_reader *reader, const struct file_record *record, uint32_t first);

/* `calls_made` is what the thread's record says. */
void read_thread_counts(struct process_reader *reader, const struct thread_records *records,
                        uint64_t calls_made);
void read_thread_contexts(struct process_reader *reader, const struct thread_records *records);
void read_thread_samples(struct process_reader *reader, const struct thread_records *records);
void read_shortfalls(struct process_reader *reader);

/* The file has the wall time of the last sample. For a running process, this is the time now. */
uint64_t elapsed_so_far(const struct process *process);

/* When the file last changed, since 1970; 0 if that is not known. */
uint64_t copied_at(const char *path);

bool has_lost_calls(const struct cprof_process *process);
void note_losses(const struct process_reader *reader);

/* Whether a function at the root of a stack only leads to main, a constructor or a thread's own. */
bool reader_is_start_up(const struct process_reader *reader, uint32_t id);
