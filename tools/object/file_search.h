/* file_search.h: tries the places where a file that belongs to a program may be, and keeps the best
 * one found. Each step does nothing once the search has a perfect match. */
#pragma once
#include "object/object.h"

#ifndef SYSTEM_DEBUG_DIR
#define SYSTEM_DEBUG_DIR "/usr/lib/debug"
#endif

enum match {
    MATCH_OTHER_BUILD,
    MATCH_USELESS, /* The right build, but without what is wanted of it. */
    MATCH_PARTIAL,
    MATCH_PERFECT,
};

/* What tells the right file from others. Each judge uses its own fields. */
struct wanted_file {
    const char *build_id; /* In hex; "" if unknown. */
    bool has_checksum;
    uint32_t checksum; /* The CRC of the whole file, from .gnu_debuglink. */
    uint64_t unit_id;  /* Of a split unit. */
    const struct elf_file *original;
};

struct file_search {
    enum match (*judge)(const struct elf_file *candidate, const struct wanted_file *wanted);
    struct wanted_file wanted;
    struct debug_dirs dirs;

    enum match match;
    struct elf_file found; /* This and its path become the caller's. */
    char *found_path;      /* NULL until a match is at least partial. */
    struct error mismatch; /* The path of the first file that was from another build, or "". */
};

/* Takes over `path`, which may be NULL. */
void search_path(struct file_search *search, char *path);

/* .build-id/ab/cdef`suffix`, in the user's directories and the system's. */
void search_build_id_links(struct file_search *search, const char *suffix);

/* Where gdb looks for a relative `name` that the file at `origin` refers to. */
void search_name(struct file_search *search, const char *name, const char *origin);

/* Every file below the user's directories with this name or build-id. Slow, the first time. */
void search_trees(struct file_search *search, const char *key);

/* See debuginfod.h. */
void search_servers(struct file_search *search, const char *kind, struct error *problem);
