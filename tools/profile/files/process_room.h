/* process_room.h: takes apart a file that holds several processes. See cprof_writer.h. */
#pragma once
#include "base/memory.h"
#include "cprof_writer.h"

/* One process's profile, allocated, as it would be in a file of its own. */
struct room_part {
    uint8_t *bytes;
    size_t size;
    size_t offset; /* Of its beginning, in the file. */
};

typedef ARRAY(struct room_part) room_parts;

/* The writer record of the profile that begins with these bytes; zeros if it has none. */
struct cprof_writer writer_in(const uint8_t *bytes, size_t size);

/* How much of the file that begins so is worth reading: the rest is a hole. */
size_t room_end_of(const uint8_t *bytes, size_t size);

/* The host and then its guests. Empty if the file has no room. */
room_parts room_split(const uint8_t *bytes, size_t size);
