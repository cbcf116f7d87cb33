#include "profile/files/process_parts.h"

#include "profile/files/process_room.h"
#include "profile/files/process_writer.h"

bool process_parts_read(struct builder *builder, struct profile_file *file, struct error *error)
{
    room_parts parts = room_split(file->bytes, file->size);
    if (!parts.count) {
        file->is_locked = writer_is_running(file, false, 0);
        return process_file_read(builder, file, error);
    }
    const bool is_cut_off = file->size < room_end_of(file->bytes, file->size);
    bool whole = true;
    for (size_t i = 0; i < parts.count; i++) {
        struct profile_file part;
        struct error ignored;
        const bool parsed = profile_file_parse(&part, file->path, parts.items[i].bytes,
                                               parts.items[i].size, &ignored);
        part.is_locked = file->is_locked;
        part.is_locked = writer_is_running(&part, parts.count > 1, parts.items[i].offset);
        /* Guests may be missing whole, so the host says it. */
        part.ends_early |= i == 0 && is_cut_off;
        if (whole && (i == 0 || !is_cut_off || part.records.count))
            whole = parsed ? process_file_read(builder, &part, error)
                           : fail(error, "%s: damaged; copy it again, or rerun the program",
                                  file->path);
        profile_file_close(&part);
    }
    array_free(&parts);
    return whole;
}
