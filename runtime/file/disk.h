/* disk.h: the file behind the profile. No descriptor is kept, since the program may close it or
 * count on its number: the file is opened by name when it must grow, and where the name is out of
 * reach it grows into its room (file/room.h). Callers hold the store's lock. */
#pragma once
#include "base/text.h"
#include "file/remap.h"
#include "file/writer.h"

/* Makes a new file, or a place in the one that was inherited, that begins with `start`. Returns a
 * mapping of its first `*size` bytes, which may be raised, or -errno. */
long disk_open(const struct text *path, bool may_replace, struct file_start *start, uint64_t *size);

/* The same for the bytes that follow `last`. */
long disk_grow(struct file_view last, uint64_t *size);

/* Whether the profile is in a file, however little of it; and that file's name, or the one tried.
 */
bool disk_has_file(void);
const char *disk_path(void);
bool disk_is_at(const char *path);

/* Calls `work` with a descriptor for this process's own file, without a room, and returns what it
 * does; or -errno. */
long disk_with_file(long (*work)(int file));

/* `end` is that of the profile so far. */
void disk_reserve_room(uint64_t end, uint64_t size);
/* Only if this process can still open its file, and its children can still make theirs.
 * True if there is now no room. */
bool disk_release_room(void);

/* Whether there is a room, and the file's path now leads elsewhere, as after a chroot. */
bool disk_is_out_of_sight(void);
