/* rule.h: the rule for an address, worked out once and cached. */
#pragma once
#include "base/system.h"
#include "modules/modules.h"
#include "unwind/rule_form.h"

enum { RULE_WORDS = sizeof(struct rule) / sizeof(uint64_t), RULE_SET_BITS = 13, RULE_WAYS = 2 };

union rule_words {
    struct rule rule;
    uint64_t words[RULE_WORDS];
};

/* All threads and their handlers share the cache, without a lock. An entry holds its key XORed with
 * its rule, so one that is half written matches no address. */
struct rule_entry {
    uint64_t check, words[RULE_WORDS];
};

extern struct rule_entry rule_cache[1 << RULE_SET_BITS][RULE_WAYS];

/* Unloading a module changes every key. Return addresses may be any bits, hence the mixing. */
static inline uint64_t rule_key(uintptr_t pc, bool is_interrupted)
{
    const uint64_t generation = 2 * (uint64_t)load_relaxed(&modules_generation) + is_interrupted;
    return (pc ^ (generation + 1) * 0xbf58476d1ce4e5b9U) * 0x9e3779b97f4a7c15U;
}

static inline struct rule_entry *rule_set(uint64_t key)
{
    return rule_cache[key >> (64 - RULE_SET_BITS)];
}

static inline bool rule_entry_read(const struct rule_entry *entry, uint64_t key, struct rule *rule)
{
    const union rule_words copy = {.words = {load_relaxed(&entry->words[0]),
                                             load_relaxed(&entry->words[1]),
                                             load_relaxed(&entry->words[2])}};
    *rule = copy.rule;
    return (load_relaxed(&entry->check) ^ copy.words[0] ^ copy.words[1] ^ copy.words[2]) == key;
}

static inline bool rule_cached(uintptr_t pc, bool is_interrupted, struct rule *rule)
{
    const uint64_t key = rule_key(pc, is_interrupted);
    const struct rule_entry *set = rule_set(key);
    return rule_entry_read(&set[0], key, rule) || rule_entry_read(&set[1], key, rule);
}

/* From the cache, or else worked out and added to it. */
struct rule rule_at(uintptr_t pc, bool is_interrupted);
