#include "sources/patch/directory.h"

#include "base/fork.h"

static struct directory empty;
static uint32_t hot_sites;

_Thread_local struct directory *this_directory __attribute__((tls_model("initial-exec"))) = &empty;

struct directory *directory_new(void)
{
    struct directory *directory = pages_map(sizeof *directory);
    if (directory)
        wipe_range_on_fork(directory, sizeof *directory);
    return directory;
}

struct directory *directory_leave(void)
{
    struct directory *directory = this_directory;
    this_directory = &empty;
    return directory;
}

static void leave_parents_directory(void)
{
    directory_leave();
}
AFTER_FORK(leave_parents_directory);

void directory_close(struct directory *directory)
{
    store_relaxed(&directory->slots, NULL);
    /* Read first, so that pages which the thread has never needed stay unused. */
    for (uint32_t i = 0, count = load_relaxed(&hot_sites); i < count; i++)
        if (load_relaxed(&directory->counters[i]))
            store_relaxed(&directory->counters[i], NULL);
}

uint32_t directory_number_site(void)
{
    if (hot_sites == HOT_SITES_MAX)
        return HOT_SITES_MAX;
    return __atomic_fetch_add(&hot_sites, 1, __ATOMIC_SEQ_CST);
}
