/* rule.h: how to get from an instruction to its caller, in a compact form that is cached.
 *
 *     CFA, the caller's stack pointer ─►│                │ ─┐
 *                                       │ return address │  ├ each "depth" is counted from the CFA
 *                                       │ saved fp       │ ─┘
 *                                       │ ...            │
 *                                 sp ─► └────────────────┘
 */
#pragma once
#include "base/system.h"
#include "modules/modules.h"

enum rule_kind {
    /* The CFA is that register plus `cfa_offset`. */
    RULE_FROM_SP,
    RULE_FROM_FP,
    RULE_FROM_BASE,
    RULE_FRAME_RECORD, /* As RULE_FROM_FP, but assumed of code that has no table. */
    RULE_START_UP, /* As RULE_FROM_SP if that leads to a caller. Otherwise the stack begins here. */
    RULE_FULL_ROW, /* Too unusual for this form: the table is read each time. */
    RULE_SIGNAL,
    RULE_STUB,
    RULE_OUTERMOST,
    RULE_COROUTINE_END,
    RULE_NOT_CODE,
};

struct rule {
    uint32_t before, after; /* The function's extent, on either side of the address. */
    int32_t cfa_offset;
    uint32_t return_depth, fp_depth; /* 0 if it is still in its register. */
    uint16_t base_depth;
    uint8_t kind;
    bool is_runtime; /* The code is cprof's own. */
};

static inline uintptr_t rule_reach(const struct rule *rule)
{
    const uint32_t deeper =
        rule->return_depth > rule->fp_depth ? rule->return_depth : rule->fp_depth;
    return deeper > rule->base_depth ? deeper : rule->base_depth;
}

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

/* A return address may be just past its function, so it is looked up inside the call. */
static inline uintptr_t rule_address(uintptr_t pc, bool is_interrupted)
{
    return is_interrupted ? pc : pc - 1;
}
