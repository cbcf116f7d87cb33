#include "file/room.h"

#include "base/pages.h"
#include "file/remap.h"
#include "file/writer.h"

/* Another thread may fork at any moment, so `role` is set last and cleared first. */
static struct room {
    enum room_role role;
    uint32_t owner; /* This process's id in the table; 0 until a guest has one. */
    struct file_start
        *host; /* A mapping of its own, which outlasts the host's extents in a child. */
    struct file_view table;
    uint32_t units;
} room;

enum room_role room_role(void)
{
    return room.role;
}

static union cprof_room when_empty(void)
{
    return (union cprof_room){.is = {(uint32_t)(room.table.offset / CPROF_ROOM_ALIGN),
                                     (uint32_t)(room.table.size / CPROF_ROOM_UNIT)}};
}

static bool exchange(union cprof_room *expected, union cprof_room next)
{
    return __atomic_compare_exchange_n(&room.host->writer.room.word, &expected->word, next.word,
                                       false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

void room_leave(void)
{
    const struct room old = room;
    publish(&room.role, ROOM_NONE);
    room = (struct room){0};
    if (old.host)
        pages_unmap(old.host, sizeof *old.host);
    if (old.table.bytes)
        pages_unmap(old.table.bytes, old.table.size);
}

static void *mapped(int file, uint64_t offset, uint64_t size)
{
    const long bytes = pages_map_file(file, offset, size);
    return bytes < 0 ? NULL : (void *)bytes;
}

void room_reserve(int file, uint64_t offset, uint64_t size)
{
    while (size && !file_size_allowed(offset + size))
        size /= 2;
    const uint32_t units = (uint32_t)(size / CPROF_ROOM_UNIT);
    if (units < 2)
        return;
    const uint64_t table_size = round_up(units * sizeof(uint32_t), CPROF_ROOM_UNIT);
    room = (struct room){.owner = CPROF_ROOM_HOST,
                         .host = mapped(file, 0, sizeof *room.host),
                         .table = {mapped(file, offset, table_size), offset, table_size},
                         .units = units};
    if (!room.host || !room.table.bytes ||
        file_write_zeros(file, offset, offset + table_size) != 0 ||
        sys(SYS_ftruncate, file, cprof_room_offset(when_empty(), units)) != 0) {
        room_leave();
        sys(SYS_ftruncate, file, offset);
        return;
    }
    room.host->writer.room_units = units;
    publish(&room.host->writer.room.word, when_empty().word);
    publish(&room.role, ROOM_RESERVED);
}

bool room_release(int file)
{
    union cprof_room expected = when_empty();
    if (room.role != ROOM_RESERVED || !exchange(&expected, (union cprof_room){.word = 0}))
        return false;
    const uint64_t offset = room.table.offset;
    room_leave();
    sys(SYS_ftruncate, file, offset);
    return true;
}

long room_take(uint64_t size)
{
    const uint64_t count = size / CPROF_ROOM_UNIT;
    union cprof_room before = {.word = load_published(&room.host->writer.room.word)}, after;
    do {
        if (before.is.start != when_empty().is.start)
            return -ESTALE;
        if (before.is.taken + count > room.units)
            return -CPROF_ERROR_ROOM_FULL;
        after = before;
        after.is.taken += (uint32_t)count;
    } while (!exchange(&before, after));
    const uint32_t first = before.is.taken;
    const long bytes = remap_beyond(room.table, cprof_room_offset(before, first), size);
    if (bytes < 0)
        return bytes;
    room.owner = room.owner ? room.owner : first;
    room.role = ROOM_IN_USE;
    for (uint32_t unit = first; unit < after.is.taken; unit++)
        publish(&((uint32_t *)room.table.bytes)[unit], room.owner);
    return bytes;
}

void room_inherit(void)
{
    room = room.role == ROOM_NONE
               ? (struct room){0}
               : (struct room){ROOM_INHERITED, 0, room.host, room.table, room.units};
}
