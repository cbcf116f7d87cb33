/* writer.h: which process writes a profile, and whether it is still alive.
 *
 * A lock on the file cannot say that alone: on overlayfs a mapping does not keep it, and some
 * network file systems have none. So the profile names its process in a way that /proc can check.
 */
#pragma once
#include "cprof_writer.h"

/* The first bytes of every profile of a process. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the format fixes the order. */
struct file_start {
    struct cprof_file_header header;
    struct cprof_record record;
    struct cprof_process process;
    _Alignas(CPROF_RECORD_ALIGN) struct cprof_record writer_record;
    struct cprof_writer writer;
};

/* Fills in what identifies this process. */
void writer_describe(struct cprof_writer *writer, uint32_t pid);

/* The start of the profile at `offset`, of any version; zeros for what it lacks. Returns how many
 * bytes there were, or -errno. */
long file_start_read(int file, uint64_t offset, struct file_start *start);

/* Whether the writer of `old`, or a guest in its room, is alive. Where /proc cannot tell and the
 * file had no lock that would, it is taken to be. */
bool writers_may_be_alive(int file, const struct file_start *old);

/* Whether the writer is this process before an exec; or, if `or_ancestor`, one that it comes from.
 */
bool writer_came_before(const struct cprof_process *old, const struct cprof_process *own,
                        bool or_ancestor);
