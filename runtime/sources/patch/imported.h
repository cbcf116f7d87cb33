/* imported.h: the functions that an image reaches through the loader's tables. */
#pragma once
#include "base/address_range.h"
#include "base/index.h"
#include "modules/linkage.h"

struct imported {
    const char *name;
    uintptr_t slot;
    uintptr_t target;     /* Under lazy binding a guess; 0 if there is none. */
    bool counts_itself;   /* It is in a counted image, so its own entry will count a call. */
    bool is_reached;      /* By a probe other than `probe`. */
    bool is_missed;       /* Some call through a register cannot be counted. */
    struct function *plt; /* Its entry there, or NULL. */
    struct probe *probe;
    struct probe *register_probe; /* For register_calls.h. It does not go by the PLT. */
    struct imported *next;
};

struct imported_table {
    struct index by_slot;
    struct imported *first;
    size_t count;
    uint64_t fingerprint;
    /* What code must mention to load an import's address: the slot, or on aarch64 its page. */
    struct address_range loaded_slots;
};

/* Calls the loader. `is_counted` says whether an address is in a counted image; for 0, whether one
 * that cannot be found yet is likely to be. False without memory. */
bool imported_list(struct imported_table *table, const struct dl_phdr_info *image,
                   bool (*is_counted)(uintptr_t address), struct arena *arena);

/* NULL unless calls through that word are to be counted, here or by their target. */
static inline struct imported *imported_at(const struct imported_table *table, uintptr_t slot)
{
    return (struct imported *)index_get(&table->by_slot, (struct index_key){slot, 0, 0});
}
