/* extents.h: the memory behind the profile, a stretch of the file at a time.
 *
 * Where the file cannot be created, grown or mapped, an extent is private memory instead, and is
 * written at exit if that has become possible. Callers hold the store's lock. */
#pragma once
#include "base/text.h"
#include "file/writer.h"

struct extent {
    uint8_t *bytes;
    uint64_t offset, size;
    bool mapped;
};

/* Claims the file, and returns the first extent, which begins with `start`. NULL without memory. */
const struct extent *extents_open(const struct text *path, bool may_replace,
                                  struct file_start *start);

/* The next stretch of the file, of at least `size` bytes. NULL without memory. */
const struct extent *extents_add(uint64_t size);

/* False once a file that was mapped has failed to grow. */
bool extents_are_alike(void);

/* As extents_add, but NULL rather than private memory if the first extent is mapped. */
const struct extent *extents_try_add(uint64_t size);

/* See file/room.h. */
void extents_reserve_room(uint64_t size);

/* Where a byte of the file is in memory; NULL if it is in no extent. This alone needs no lock. */
const uint8_t *extents_byte(uint64_t offset);

/* Writes what is not mapped to the profile. True if the file is now whole. */
bool extents_flush(void);

/* Writes the first `used` bytes to another file. Returns 0 or -errno. */
int extents_copy(int file, uint64_t used);

/* In a forked child, once nothing more is read from the parent's extents: lets go of them, and so
 * of the file's lock. A private copy takes their place if `still_used`. */
void extents_release_forgotten(bool still_used);
