/* block_table.c: many small hash tables, each with its lock.
 *
 * A block's shard follows from the region of memory that it is in. Allocators give each thread
 * regions of its own, so threads that share no blocks seldom share a shard. A shard is searched by
 * linear probing, and grows by a third when it is four fifths full: at most 27 bytes a block,
 * beyond its first pages. */
#include "sources/heap/block_table.h"

#include "base/fork.h"
#include "sources/heap/brief_lock.h"

enum { SHARD_BITS = 10, REGION_BITS = 16, SIZE_HIGH_BITS = 16 };

/* Addresses and sizes have 48 bits. */
struct entry {
    uint64_t address_and_size_high; /* 0 while the entry is empty. */
    uint32_t size_low;
    cprof_ref holder;
};

enum { ENTRIES_A_PAGE = SMALLEST_PAGE / sizeof(struct entry) };

struct table {
    struct entry *entries;
    uint32_t capacity, count;
};

struct shard {
    _Alignas(64) struct brief_lock lock;
    struct table table;
};

/* A pointer, as a handler that forks returns, in the child, to work on the parent's. */
static struct shard *shards RESET_ON_FORK;

/* Sparse tables are quicker, and are allowed while all together have fewer pages than this. */
enum { SPARSE_PAGES = 512 };
static uint32_t all_pages RESET_ON_FORK;

static const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;

static struct entry pack(struct heap_block block)
{
    return (struct entry){block.address << SIZE_HIGH_BITS | (uint16_t)(block.size >> 32),
                          (uint32_t)block.size, block.holder};
}

static uintptr_t address_in(struct entry entry)
{
    return entry.address_and_size_high >> SIZE_HIGH_BITS;
}

static struct heap_block unpack(struct entry entry)
{
    const uint64_t size_high = (uint16_t)entry.address_and_size_high;
    return (struct heap_block){address_in(entry), size_high << 32 | entry.size_low, entry.holder};
}

static uint32_t home_of(const struct table *table, uintptr_t address)
{
    uint64_t hash = address * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return (uint32_t)((hash >> 32) * table->capacity >> 32);
}

static uint32_t after(const struct table *table, uint32_t at)
{
    return at + 1 == table->capacity ? 0 : at + 1;
}

/* The address's entry, or the empty one where it would go. */
static uint32_t find(const struct table *table, uintptr_t address)
{
    uint32_t at = home_of(table, address);
    while (address_in(table->entries[at]) && address_in(table->entries[at]) != address)
        at = after(table, at);
    return at;
}

/* Later entries move back into the hole, unless that would put one before its home. */
static void remove_at(struct table *table, uint32_t hole)
{
    for (uint32_t at = after(table, hole); address_in(table->entries[at]); at = after(table, at)) {
        const uint32_t home = home_of(table, address_in(table->entries[at]));
        /* Distances around the table keep their order modulo 2^32. */
        if (at - home >= at - hole) {
            table->entries[hole] = table->entries[at];
            hole = at;
        }
    }
    table->entries[hole] = (struct entry){0};
    table->count--;
}

static __attribute__((noinline)) void resize(struct table *table, uint32_t pages)
{
    const struct table resized = {pages_map((size_t)pages * SMALLEST_PAGE), pages * ENTRIES_A_PAGE,
                                  table->count};
    if (!resized.entries)
        return;
    for (uint32_t at = 0; at < table->capacity; at++)
        if (address_in(table->entries[at]))
            resized.entries[find(&resized, address_in(table->entries[at]))] = table->entries[at];
    add_relaxed(&all_pages, pages - table->capacity / ENTRIES_A_PAGE);
    if (table->entries)
        pages_unmap(table->entries, table->capacity * sizeof *table->entries);
    *table = resized;
}

static __attribute__((noinline)) struct shard *make_shards(void)
{
    struct shard *made = pages_map(sizeof *made << SHARD_BITS), *others = NULL;
    if (!made || __atomic_compare_exchange_n(&shards, &others, made, false, __ATOMIC_ACQ_REL,
                                             __ATOMIC_ACQUIRE))
        return made;
    pages_unmap(made, sizeof *made << SHARD_BITS);
    return others;
}

/* NULL if it cannot be had. */
static struct shard *lock_shard(uintptr_t address)
{
    struct shard *all = load_published(&shards);
    if (!all && !(all = make_shards()))
        return NULL;
    /* Neighbouring regions never share one; glibc's aligned arenas start at different ones. */
    const uint64_t region = address >> REGION_BITS;
    const uint64_t first = (region >> SHARD_BITS) * golden_ratio >> (64 - SHARD_BITS);
    struct shard *shard = &all[(first + region) % (1U << SHARD_BITS)];
    return brief_lock_acquire(&shard->lock) ? shard : NULL;
}

static enum block_result put(struct table *table, struct entry entry, struct heap_block *old)
{
    const uint32_t pages = table->capacity / ENTRIES_A_PAGE;
    if (table->count >= table->capacity / 5 * 4)
        resize(table, pages + (pages < 3 ? 1 : pages / 3));
    else if (table->count >= table->capacity / 3 && load_relaxed(&all_pages) + pages < SPARSE_PAGES)
        resize(table, 2 * pages);
    if (table->count >= table->capacity / 10 * 9)
        return BLOCK_FAILED;
    struct entry *place = &table->entries[find(table, address_in(entry))];
    *old = unpack(*place);
    *place = entry;
    table->count += !old->address;
    return old->address ? BLOCK_FOUND : BLOCK_ABSENT;
}

static enum block_result take(struct table *table, uintptr_t address, struct heap_block *taken)
{
    if (!table->count)
        return BLOCK_ABSENT;
    const uint32_t at = find(table, address), pages = table->capacity / ENTRIES_A_PAGE;
    *taken = unpack(table->entries[at]);
    if (!taken->address)
        return BLOCK_ABSENT;
    remove_at(table, at);
    if (pages >= 4 && table->count == table->capacity / 16)
        resize(table, pages / 4);
    return BLOCK_FOUND;
}

enum block_result block_table_put(struct heap_block block, uint32_t depth, struct heap_block *old)
{
    const struct entry entry = pack(block);
    struct shard *shard = lock_shard(address_in(entry));
    if (!shard)
        return BLOCK_FAILED;
    const enum block_result result =
        depth == load_relaxed(&fork_depth) ? put(&shard->table, entry, old) : BLOCK_ABSENT;
    brief_lock_release(&shard->lock);
    return result;
}

enum block_result block_table_take(uintptr_t address, uint32_t depth, struct heap_block *taken)
{
    const uintptr_t untagged = address << SIZE_HIGH_BITS >> SIZE_HIGH_BITS;
    struct shard *shard = lock_shard(untagged);
    if (!shard)
        return BLOCK_FAILED;
    const enum block_result result =
        depth == load_relaxed(&fork_depth) ? take(&shard->table, untagged, taken) : BLOCK_ABSENT;
    brief_lock_release(&shard->lock);
    return result;
}
