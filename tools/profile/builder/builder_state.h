/* builder_state.h: what the files that make up the builder share. Readers use builder.h. */
#pragma once
#include "profile/builder/builder.h"

/* The frame, until the end, of samples whose thread a filter left out. */
#define LEFT_OUT_FRAME (NO_ID - 1)

struct event_state {
    uint32_t inputs; /* How many recorded it. */
    const char *unavailable;
    uint64_t period, expected;
    bool periods_differ;
};

struct image_state {
    size_t last_input; /* The latest that named it, counting from 1. */
    bool was_searched; /* For a name, so that its lack of symbols matters. */
    bool lacked_symbol;
    char *problem;
};

/* Functions that share a symbol, and a function's images, are chains while they grow. */
struct function_state {
    uint32_t next_alike;
    uint32_t first_copy;
    bool is_wanted; /* Even if it never ran. */
};

struct function_copy {
    uint32_t image, next;
};

/* Until the end, a sample's event indexes `events`, one with no frame is overhead, and an arc's
 * `sites` holds its first site and their number. */
struct builder {
    struct profile *profile;
    const struct load_options *options;
    struct words programs;
    enum input_role role;
    size_t summed_inputs;
    uint64_t since_ns;  /* When the last subtracted snapshot was taken. */
    uint32_t thread;    /* The last added. */
    bool threads_share; /* Further threads join rows by name, to bound memory. */
    bool calls_forgotten;
    bool definitions_indexed; /* In `counted_by_line`. */
    bool failed;
    struct error failure;
    struct event_state events[PROFILE_EVENTS_MAX];
    ARRAY(struct image_state) images;
    ARRAY(struct function_state) functions;
    ARRAY(struct function_copy) copies;
    ARRAY(bool) programs_matched;
    ARRAY(bool) line_was_sought; /* By location. */
    struct map image_ids, process_ids, thread_ids, symbol_chains, code_functions, twins;
    struct map location_ids, inlining_ids, arc_ids, site_ids, frame_ids, sample_places, sample_ids;
    struct map block_ids, copy_ids, inlining_keys, counted_by_line, images_by_file;
    struct string_pool keys; /* For map keys that are too long for two integers. */
};

/* `value`, negated while a snapshot is subtracted. Sums wrap, and are checked at the end. */
static inline uint64_t builder_signed(const struct builder *builder, uint64_t value)
{
    return builder->role == INPUT_SUBTRACTED ? 0 - value : value;
}

static inline uint64_t id_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/* The pool's copy; NULL stays NULL. */
const char *builder_text(struct builder *builder, const char *text);

/* The name for people of an interned symbol. */
const char *builder_name(struct builder *builder, const char *symbol);

/* The first function with this interned symbol, or NO_ID; `next_alike` leads to the others. */
uint32_t builder_first_alike(const struct builder *builder, const char *symbol);

/* The counted function that owns a sample of the run that lends its time. */
uint32_t borrowing_function(struct builder *builder, uint32_t host, uint32_t location);

/* The steps of builder_finish, in order. Those that return false have set `failure`. */
bool settle_events(struct builder *builder);
void summarize_runs(struct profile *profile);
void add_uncalled_functions(struct builder *builder);
void drop_unused(struct builder *builder);
void list_function_images(struct builder *builder);
void list_sites_and_arcs(struct profile *profile);
void sum_samples(struct profile *profile);
void explain_images(struct builder *builder);
void explain_borrowing(struct builder *builder);
void explain_profile(struct builder *builder);
