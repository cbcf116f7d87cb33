/* cprof_writer.h: the second record of a process's profile: how to tell whether its process is
 * alive, and where the rest of the profile is if the process lost the file's name. See cprof(5). */
#pragma once
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

#include "cprof_format.h"

enum { CPROF_TAG_WRITER = 13 };

/* A process that is about to give up the right to open its file first lengthens it by a hole, the
 * room. It and its descendants then take units of the room through the mapping that they have.
 *
 *   | the host's profile | table | unit | unit | unit | hole ...
 *
 * The table has a uint32_t for each unit of the room, itself included: the unit's owner, or 0. A
 * profile is its owner's units in order; the host's come after the front of the file. A guest,
 * which is a process without a file of its own, has the index of its first unit for an id. */
enum { CPROF_ROOM_UNIT = 65536, CPROF_ROOM_ALIGN = 4096 };
#define CPROF_ROOM_HOST UINT32_MAX

/* One word, so that a guest's taking a unit and the host's giving the room up exclude each other.
 */
union cprof_room {
    struct {
        uint32_t start; /* The table's offset over CPROF_ROOM_ALIGN; 0 if there is no room. */
        uint32_t taken; /* Units, with the table's. */
    } is;
    uint64_t word;
};

/* Causes that have no errno of their own. */
enum { CPROF_ERROR_FILTERED = ECANCELED, CPROF_ERROR_ROOM_FULL = EXFULL };

enum cprof_writer_flags {
    CPROF_WRITER_LOCKS = 1 << 0, /* The file has a write lock for as long as it is mapped. */
    /* What the program's seccomp filter kept the runtime from doing. */
    CPROF_FILTERED_CLOCKS = 1 << 1,
    CPROF_FILTERED_TIMERS = 1 << 2,
    CPROF_FILTERED_SIGNALS = 1 << 3,
    CPROF_FILTERED_FILES = 1 << 4,
    CPROF_FILTERED_WALL = 1 << 5,
};

/* Where a pid has a meaning. Each is 0 if unknown. */
struct cprof_pid_space {
    uint64_t boot_id;  /* The first 16 digits of /proc/sys/kernel/random/boot_id. */
    uint64_t ns_inode; /* The inode of /proc/self/ns/pid. */
};

struct cprof_writer {
    struct cprof_pid_space pids;
    uint64_t since_boot_ns; /* When the profile began. A process that started later is another. */
    uint64_t inode;         /* Of the file, to tell it from a copy. */
    uint64_t address;       /* Of the header in the process, to notice an exec. */
    union cprof_room room;
    uint32_t room_units;
    uint32_t flags;
    uint32_t growth_error;     /* The errno behind CPROF_LOSS_FILE_GROWTH. */
    uint32_t missing_children; /* Forked, with nowhere to write. */
    uint32_t missing_error;    /* The errno behind that. */
    uint32_t reserved;
};

_Static_assert(sizeof(struct cprof_writer) == 72, "writer layout");

static inline uint64_t cprof_room_offset(union cprof_room room, uint32_t unit)
{
    return (uint64_t)room.is.start * CPROF_ROOM_ALIGN + (uint64_t)unit * CPROF_ROOM_UNIT;
}

static inline bool cprof_same_pids(struct cprof_pid_space a, struct cprof_pid_space b)
{
    return a.boot_id && a.ns_inode && a.boot_id == b.boot_id && a.ns_inode == b.ns_inode;
}

static inline uint64_t cprof_boot_id(const char *text)
{
    uint64_t id = 0;
    for (int digits = 0; digits < 16 && *text; text++)
        if (*text != '-') {
            id = id << 4 | (uint64_t)((*text >= 'a' ? *text - 'a' + 10 : *text - '0') & 15);
            digits++;
        }
    return id;
}

enum cprof_stat_field {
    CPROF_STAT_STATE = 3,
    CPROF_STAT_PARENT = 4,
    CPROF_STAT_THREADS = 20,
    CPROF_STAT_START_TICKS = 22,
};

/* A field of the text of /proc/PID/stat: a number, or the state's letter. 0 if there is none. */
static inline uint64_t cprof_stat_field(const char *text, enum cprof_stat_field field)
{
    /* The second is the name in brackets, which may hold anything. */
    const char *at = "";
    for (; *text; text++)
        at = *text == ')' ? text : at;
    for (unsigned passed = 2; *at && passed < field; at++)
        passed += *at == ' ';
    uint64_t number = field == CPROF_STAT_STATE ? (uint8_t)*at : 0;
    for (; *at >= '0' && *at <= '9'; at++)
        number = number * 10 + (uint64_t)(*at - '0');
    return number;
}

/* Whether that text is of the writer's process, and it has not ended. */
static inline bool cprof_stat_is_writer(const char *text, const struct cprof_writer *writer,
                                        uint64_t tick_ns)
{
    const uint64_t state = cprof_stat_field(text, CPROF_STAT_STATE);
    /* A process whose first thread has exited is shown as a zombie too. */
    const bool ended = !state || ((state == 'Z' || state == 'X') &&
                                  cprof_stat_field(text, CPROF_STAT_THREADS) < 2);
    return !ended &&
           cprof_stat_field(text, CPROF_STAT_START_TICKS) * tick_ns <= writer->since_boot_ns;
}
