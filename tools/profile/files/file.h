/* file.h: a profile's bytes as checked records, for the readers and for --dump. */
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include "cprof_format.h"
#include "profile/files/profile_bytes.h"

struct file_record {
    struct cprof_record header; /* `count` is lowered to the items that are whole in the file. */
    size_t offset;              /* Of the header. */
};

struct profile_file {
    const char *path; /* Borrowed. */
    uint8_t *bytes;
    size_t size;
    struct cprof_file_header header;
    ARRAY(struct file_record) records;
    bool is_locked;  /* Its process is still running. */
    bool ends_early; /* Cut off, or damaged after the last of `records`. */
};

/* Reads a copy, since the process may still be writing. Call profile_file_close either way. */
bool profile_file_open(struct profile_file *file, const char *path, struct error *error);

/* The same for allocated bytes, which the file takes over. */
bool profile_file_parse(struct profile_file *file, const char *path, uint8_t *bytes, size_t size,
                        struct error *error);

void profile_file_close(struct profile_file *file);

/* Copies an item, cut or padded with zeros to `size`, and returns the reference to it. */
cprof_ref profile_file_item(const struct profile_file *file, const struct file_record *record,
                            uint32_t index, void *item, size_t size);

/* The string at `ref`, or NULL if there is none. */
const char *profile_file_text(const struct profile_file *file, cprof_ref ref);

/* Up to `count` strings that follow one another, in a new array. Returns how many there are. */
size_t profile_file_words(const struct profile_file *file, cprof_ref first, uint32_t count,
                          const char ***words);

/* "arc", "sample"... for both kinds of file; NULL for an unknown tag. */
const char *profile_tag_name(uint32_t tag);
