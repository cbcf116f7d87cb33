/* builder.h: the only way into a profile. Readers add what they find, in any number of inputs;
 * equal things are summed, and builder_finish derives the rest. Strings are copied. */
#pragma once
#include "base/error.h"
#include "profile/facts.h"
#include "profile/load_options.h"

struct builder;

/* `options` must outlive the builder. `programs` are binaries that the user named. */
struct builder *builder_new(const struct load_options *options, struct words programs);

/* Both free the builder. Finishing returns NULL on failure. */
struct profile *builder_finish(struct builder *builder, struct error *error);
void builder_discard(struct builder *builder);

/* The profile so far, for profile_note and to look ids up. Adding moves its arrays. */
struct profile *builder_profile(struct builder *builder);

const struct load_options *builder_options(const struct builder *builder);

/* Call first for each input. */
void builder_begin_input(struct builder *builder, const char *path);

/* Takes path, build_id (may be NULL), file_size, file_mtime_ns and flags. With neither build-id nor
 * size, whatever file is at the path is believed. */
uint32_t builder_image(struct builder *builder, const struct image *image);

/* The same for an image of another profile, whose open `object` this one uses but does not own. */
uint32_t builder_borrow_image(struct builder *builder, const struct image *image);

/* An image for the code that a perf-PID.map names. NO_ID if the file cannot be read. */
uint32_t builder_perf_map(struct builder *builder, const char *path);

/* Those of --debug-dir. */
struct words builder_debug_dirs(const struct builder *builder);

/* Takes all but `command` and `is_first`. */
uint32_t builder_process(struct builder *builder, const struct process *process,
                         struct words command);

/* Takes all but the measures. The counts that follow are this thread's. */
uint32_t builder_thread(struct builder *builder, const struct thread *thread);

/* The counts that follow are those of a thread that was added earlier. */
void builder_count_for(struct builder *builder, uint32_t thread);

/* Adds to the calls of the thread whose counts these are. */
void builder_thread_calls(struct builder *builder, uint64_t calls);

/* Events by name: "cpu", "heap-bytes"... Returns the column, in the order first met, or NO_ID
 * for an unknown name or if `unavailable` gives a reason. */
uint32_t builder_event(struct builder *builder, const char *name, uint64_t period,
                       const char *unavailable);

/* How much of the event a clock says there was, to tell how much went unsampled. */
void builder_expect(struct builder *builder, uint32_t event, uint64_t value);

/* Samples that count only towards the event's total. */
void builder_left_out(struct builder *builder, uint32_t event, struct amount amount);

/* Takes symbol, file, line, unit, ordinal, image, address, size, has_symbol, calls_inexact and
 * folded_symbols. */
uint32_t builder_function(struct builder *builder, const struct function *function);

/* The function whose machine code holds a link-time address, clones folded. Without a symbol it is
 * "[image]". `image` may be NO_ID. */
uint32_t builder_function_at(struct builder *builder, uint32_t image, uint64_t address);

/* NO_ID if `image` is. For a call, pass the return address less 1. */
uint32_t builder_location(struct builder *builder, uint32_t image, uint64_t address);

/* For a location whose source position is already known. Names come from symbols. */
uint32_t builder_inlining(struct builder *builder, const struct inlining *inlining);
uint32_t builder_known_location(struct builder *builder, const struct location *location);

/* A further image that holds a copy of the function. */
void builder_function_image(struct builder *builder, uint32_t function, uint32_t image);

/* The site, and with it the arc. `caller` and `location` may be NO_ID. */
uint32_t builder_site(struct builder *builder, uint32_t caller, uint32_t callee, uint32_t location);

/* Only for speed: says that builder_site and builder_calls will soon be called for this pair. */
void builder_prefetch_arc(const struct builder *builder, uint32_t caller, uint32_t callee);

struct counts {
    uint64_t calls;
    bool has_stack; /* Otherwise, as for gmon.out, there are no call_seqs and no totals. */
    uint64_t pair_seqs, callee_seqs, first_seq;
    bool is_indirect; /* As in struct arc. */
};

void builder_calls(struct builder *builder, uint32_t site, struct counts counts);

/* The function keeps a stack, even if no call of it was counted. */
void builder_hooked(struct builder *builder, uint32_t function);

/* Some way into the function was not counted. */
void builder_calls_inexact(struct builder *builder, uint32_t function);

/* Some calls cannot be had, so that none may be shown. */
void builder_forget_calls(struct builder *builder);

/* The site that best explains a sample in `callee`, which has no frame yet or any more, below
 * `caller`. NO_ID if that would invent an arc between two counted functions. */
uint32_t builder_sampled_site(struct builder *builder, uint32_t caller, uint32_t callee,
                              uint32_t location);

/* `parent` and `site` may be NO_ID. With no stacks, each function is a frame with neither. */
uint32_t builder_frame(struct builder *builder, uint32_t parent, uint32_t function, uint32_t site);

/* The site's arc passes through code without hooks. */
void builder_indirect(struct builder *builder, uint32_t site);

/* Like builder_frame, for a call that hooks counted at `counted_site`, from further up the stack
 * than `parent`. That arc becomes indirect, and gets the frame's total too. */
uint32_t builder_frame_through(struct builder *builder, uint32_t parent, uint32_t function,
                               uint32_t site, uint32_t counted_site);

/* `hits` samples that together stand for `value`, with their variance. */
struct amount sampled_amount(uint64_t hits, uint64_t value);

void builder_sample(struct builder *builder, const struct sample *sample);

/* `thread` may be NO_ID. */
void builder_overhead(struct builder *builder, uint32_t thread, uint32_t event,
                      struct amount amount);

/* `row` is the struct of that kind: see facts.h. */
void builder_fact(struct builder *builder, enum fact_kind kind, const void *row);

/* A fact for the thread whose counts these are. */
void builder_block(struct builder *builder, const struct block *block);
