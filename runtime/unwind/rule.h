/* rule.h: the rule for an address, worked out once and cached. */
#pragma once
#include "base/system.h"
#include "modules/modules.h"
#include "unwind/rule_form.h"

enum { RULE_WORDS = sizeof(struct rule) / sizeof(uint64_t), RULE_WAYS = 2 };

union rule_words {
    struct rule rule;
    uint64_t words[RULE_WORDS];
};

/* All threads and their handlers share the cache, without a lock. An entry holds its key XORed with
 * its rule, so one that is half written matches no address. */
struct rule_entry {
    uint64_t check, words[RULE_WORDS];
};

struct rule_set {
    _Alignas(64) struct rule_entry ways[RULE_WAYS];
};

/* The address of the sets, plus the shift that turns a key into the number of one. It is one word,
 * since the cache may grow at any moment. */
extern uint8_t *rule_cache;

static inline unsigned rule_cache_shift(const uint8_t *cache)
{
    return (uintptr_t)cache % sizeof(struct rule_set);
}

/* Unloading a module changes every key. Return addresses may be any bits, hence the mixing. */
static inline uint64_t rule_key(uintptr_t pc, bool is_interrupted)
{
    const uint64_t generation = 2 * (uint64_t)load_relaxed(&modules_generation) + is_interrupted;
    return (pc ^ (generation + 1) * 0xbf58476d1ce4e5b9U) * 0x9e3779b97f4a7c15U;
}

static inline struct rule_entry *rule_set(uint64_t key)
{
    uint8_t *cache = load_relaxed(&rule_cache);
    const unsigned shift = rule_cache_shift(cache);
    return ((struct rule_set *)(uintptr_t)(cache - shift))[key >> shift].ways;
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

/* For a return address that will soon be looked up. */
static inline void rule_prefetch(uintptr_t pc)
{
    __builtin_prefetch(rule_set(rule_key(pc, false)));
}

/* From the cache, or else worked out and added to it. */
struct rule rule_at(uintptr_t pc, bool is_interrupted);
