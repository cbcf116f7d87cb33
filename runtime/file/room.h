/* room.h: a hole at the end of the file, for a process that can no longer open it, and for its
 * children. cprof_writer.h has the layout. Callers hold the store's lock. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum room_role {
    ROOM_NONE,
    ROOM_INHERITED, /* A forked child that has yet to take from it. */
    ROOM_RESERVED,  /* By this process, which has yet to take from it. */
    ROOM_IN_USE,    /* The rest of this process's profile must go there. */
};

enum room_role room_role(void);

/* Makes a room of up to `size` bytes at `offset`, the end of this process's file, if it can. */
void room_reserve(int file, uint64_t offset, uint64_t size);

/* Cuts a reserved room off the file, unless a child has taken from it. */
bool room_release(int file);

/* Maps the next `size` bytes, a multiple of CPROF_ROOM_UNIT. Returns their address, or -errno. */
long room_take(uint64_t size);

/* In a forked child: first this, and then the other if it has got a file of its own. */
void room_inherit(void);
void room_leave(void);
