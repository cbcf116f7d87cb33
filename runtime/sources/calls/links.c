#include "sources/calls/links.h"

#include "base/fork.h"
#include "base/recording.h"
#include "base/settings.h"
#include "count/lane.h"

/* Never freed, only used again, so that a fork finds the list whole. */
struct entry {
    struct hook_link *link;
    struct entry *next;
};

static struct entry *entries;
static bool exits_are_checked;
static struct writer {
    struct lock lock;
    struct arena arena;
} writer RESET_ON_FORK;

/* An offset of 0 closes every path. */
static void open_paths(struct hook_link *link, intptr_t offset)
{
    const bool paused = is_paused();
    const size_t chosen = (paused ? PATH_PAUSED : 0) | (settings.contexts ? PATH_CONTEXTS : 0);
    const intptr_t pg_offset = settings.lean ? 0 : offset;
    store_relaxed(&link->step, !paused);
    store_relaxed(&link->key_factor, key_factor(load_relaxed(&lanes_generation)));
    store_relaxed(&link->state, offset);
    store_relaxed(&link->exit, exits_are_checked ? 0 : offset);
    for (size_t path = 0; path < PATH_COUNT; path++) {
        store_relaxed(&link->instrument[path], path == chosen ? offset : 0);
        store_relaxed(&link->pg[path], path == chosen ? pg_offset : 0);
    }
    store_relaxed(&link->lean, settings.lean ? offset : 0);
}

static struct entry *entry_with(const struct hook_link *link)
{
    struct entry *entry = entries;
    while (entry && entry->link != link)
        entry = entry->next;
    return entry;
}

void links_add(struct hook_link *link)
{
    lock_acquire(&writer.lock);
    struct entry *entry = entry_with(link);
    entry = entry ? entry : entry_with(NULL);
    if (!entry && (entry = arena_take(&writer.arena, sizeof *entry))) {
        entry->next = entries;
        publish(&entries, entry);
    }
    if (entry) {
        entry->link = link;
        lanes_watch_generation(links_update);
        open_paths(link, fast_state_tls_offset());
    }
    lock_release(&writer.lock);
}

void links_remove(struct hook_link *link)
{
    lock_acquire(&writer.lock);
    struct entry *entry = entry_with(link);
    if (entry) {
        entry->link = NULL;
        open_paths(link, 0);
    }
    lock_release(&writer.lock);
}

void links_update(void)
{
    lock_acquire(&writer.lock);
    for (const struct entry *entry = entries; entry; entry = entry->next)
        if (entry->link)
            open_paths(entry->link, fast_state_tls_offset());
    lock_release(&writer.lock);
}

void links_check_exits(void)
{
    if (!load_relaxed(&exits_are_checked) &&
        !__atomic_exchange_n(&exits_are_checked, true, __ATOMIC_SEQ_CST))
        links_update();
}
