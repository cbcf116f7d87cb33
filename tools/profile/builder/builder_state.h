/* builder_state.h: what the files that make up the builder share. Readers use builder.h. */
#pragma once
#include "profile/builder/builder.h"

struct event_state {
    uint32_t inputs; /* How many recorded it. */
    const char *unavailable;
    uint32_t column; /* If any did. */
    bool periods_differ;
};

struct image_state {
    size_t last_input; /* The latest that named it, counting from 1. */
    bool was_searched; /* For a name, so that its lack of symbols matters. */
    bool lacked_symbol;
    bool has_ordinals;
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

/* Most arcs have one site, so only further ones are in `site_ids`. */
struct arc_state {
    uint32_t first_site, sites;
};

struct builder {
    struct profile *profile;
    const struct load_options *options;
    struct words programs;
    size_t summed_inputs;
    uint32_t thread;    /* Whose counts are being added. */
    bool threads_share; /* Further threads join rows by name, to bound memory. */
    bool calls_forgotten;
    struct event_state events[PROFILE_EVENTS_MAX]; /* By type. */
    ARRAY(struct arc_state) arcs;
    ARRAY(struct sample) overheads; /* Without frame or location. */
    ARRAY(struct image_state) images;
    ARRAY(struct function_state) functions;
    ARRAY(struct function_copy) copies;
    ARRAY(bool) line_was_sought; /* By location. */
    struct map image_ids, process_ids, thread_ids, symbol_chains, code_functions, ordinals;
    struct map location_ids, inlining_ids, arc_ids, site_ids, frame_ids, sample_places, sample_ids;
    struct map copy_ids, inlining_keys, images_by_file, part_ids;
    struct map fact_keys, fact_ids; /* See fact_sums.c. */
    struct string_pool keys;        /* For map keys that are too long for two integers. */
};

static inline uint64_t id_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/* The pool's copy; NULL stays NULL. */
const char *builder_text(struct builder *builder, const char *text);

/* The name for people of an interned symbol. */
const char *builder_name(struct builder *builder, const char *symbol);

/* The steps of builder_finish, in order. */
bool settle_facts(struct profile *profile); /* Drops empty rows. False if a sum is out of range. */
void settle_events(struct builder *builder);
void summarize_runs(struct profile *profile);
void add_uncalled_functions(struct builder *builder);
void drop_unused(struct builder *builder);
void list_function_images(struct builder *builder);
void find_folded_functions(struct builder *builder);
void list_sites_and_arcs(struct profile *profile);
void sum_samples(struct builder *builder);
void explain_images(struct builder *builder);
void explain_borrowing(struct profile *profile);
void explain_uncounted(struct profile *profile);
void explain_counts(struct profile *profile);
void explain_stacks(struct profile *profile);
void explain_sampling(struct profile *profile);
void explain_profile(struct profile *profile);
