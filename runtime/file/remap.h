/* remap.h: maps more of a file without a descriptor. */
#pragma once
#include <stdint.h>

/* A part of the file that is mapped. */
struct file_view {
    uint8_t *bytes;
    uint64_t offset, size;
};

/* Maps a later part of the same file, which must be that long, and has blocks allocated for it.
 * Returns its address, or -errno. */
long remap_beyond(struct file_view known, uint64_t offset, uint64_t size);
