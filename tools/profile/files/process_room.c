#include "profile/files/process_room.h"

#include "base/map.h"

#include <string.h>

struct cprof_writer writer_in(const uint8_t *bytes, size_t size)
{
    struct cprof_writer writer = {0};
    struct cprof_file_header header;
    struct cprof_record record;
    if (size < sizeof header + sizeof record)
        return writer;
    memcpy(&header, bytes, sizeof header);
    memcpy(&record, bytes + sizeof header, sizeof record);
    const size_t offset = sizeof header + record.size;
    if (memcmp(header.magic, CPROF_MAGIC, CPROF_MAGIC_SIZE) != 0 ||
        header.kind != CPROF_FILE_PROCESS || size < offset + sizeof record + sizeof writer)
        return writer;
    memcpy(&record, bytes + offset, sizeof record);
    if (record.tag == CPROF_TAG_WRITER)
        memcpy(&writer, bytes + offset + sizeof record, sizeof writer);
    return writer;
}

size_t room_end_of(const uint8_t *bytes, size_t size)
{
    const union cprof_room room = writer_in(bytes, size).room;
    return room.is.start ? cprof_room_offset(room, room.is.taken) : SIZE_MAX;
}

struct room {
    const uint8_t *bytes;
    size_t size;
    union cprof_room place;
    struct map guests; /* The index of each one's part. */
};

/* The unit's bytes that are in the file. */
static size_t size_of(const struct room *room, uint32_t unit)
{
    const uint64_t start = cprof_room_offset(room->place, unit);
    const uint64_t left = start < room->size ? room->size - start : 0;
    return left < CPROF_ROOM_UNIT ? left : CPROF_ROOM_UNIT;
}

/* The unit must be in the file, and so its entry is. */
static uint32_t owner_of(const struct room *room, uint32_t unit)
{
    uint32_t owner;
    memcpy(&owner, room->bytes + cprof_room_offset(room->place, 0) + unit * sizeof owner,
           sizeof owner);
    return owner;
}

static uint32_t part_of(const struct room *room, uint32_t unit)
{
    const uint32_t owner = owner_of(room, unit);
    if (owner == CPROF_ROOM_HOST)
        return 0;
    return owner <= unit ? map_get(&room->guests, owner, 0) : NO_ID;
}

/* A guest that was killed before it wrote its magic has no profile. */
static bool begins_guest(const struct room *room, uint32_t unit)
{
    return owner_of(room, unit) == unit && size_of(room, unit) >= CPROF_MAGIC_SIZE &&
           !memcmp(room->bytes + cprof_room_offset(room->place, unit), CPROF_MAGIC,
                   CPROF_MAGIC_SIZE);
}

static bool has_unit(const struct room *room, uint32_t unit)
{
    return unit < room->place.is.taken && size_of(room, unit);
}

room_parts room_split(const uint8_t *bytes, size_t size)
{
    room_parts parts = {0};
    struct room room = {bytes, size, writer_in(bytes, size).room, {0}};
    if (!room.place.is.start)
        return parts;
    const size_t front = size_of(&room, 0) ? cprof_room_offset(room.place, 0) : size;
    array_push(&parts, (struct room_part){.size = front});
    for (uint32_t unit = 1; has_unit(&room, unit); unit++) {
        if (begins_guest(&room, unit)) {
            map_intern(&room.guests, unit, 0, (uint32_t)parts.count);
            array_push(&parts, (struct room_part){.offset = cprof_room_offset(room.place, unit)});
        }
        if (part_of(&room, unit) != NO_ID)
            parts.items[part_of(&room, unit)].size += size_of(&room, unit);
    }
    for (size_t i = 0; i < parts.count; i++) {
        parts.items[i].bytes = allocate(parts.items[i].size, 1);
        parts.items[i].size = 0;
    }
    memcpy(parts.items[0].bytes, bytes, front);
    parts.items[0].size = front;
    for (uint32_t unit = 1; has_unit(&room, unit); unit++) {
        if (part_of(&room, unit) == NO_ID)
            continue;
        struct room_part *part = &parts.items[part_of(&room, unit)];
        memcpy(part->bytes + part->size, bytes + cprof_room_offset(room.place, unit),
               size_of(&room, unit));
        part->size += size_of(&room, unit);
    }
    map_free(&room.guests);
    return parts;
}
