#include "unwind/rule.h"

#include "arch/unwind.h"
#include "base/pages.h"
#include "unwind/infer.h"
#include "unwind/row.h"
#include "unwind/stubs.h"
#include "unwind/tables.h"

enum { WORD = sizeof(uintptr_t) };
enum { KEY_BITS = 64, FIRST_SET_BITS = 8, GROWTH_BITS = 2, MOST_SET_BITS = 16 };

static struct rule_set first_sets[1 << FIRST_SET_BITS];
uint8_t *rule_cache = (uint8_t *)first_sets + (KEY_BITS - FIRST_SET_BITS);

static struct rule rule_of_kind(enum rule_kind kind)
{
    return (struct rule){.kind = (uint8_t)kind};
}

/* False if the place has no compact form. */
static bool find_depth(struct eh_place place, uint32_t largest, uint32_t *depth)
{
    *depth = place.kind == EH_AT_CFA ? 0 - (uint32_t)place.offset : 0;
    return place.kind == EH_UNCHANGED ||
           (place.kind == EH_AT_CFA && place.offset <= -WORD && *depth <= largest);
}

static struct rule compact(const struct eh_row *row)
{
    if (row->return_address.kind == EH_UNDEFINED)
        return rule_of_kind(RULE_OUTERMOST);
    struct rule rule = {.cfa_offset = row->cfa.offset};
    uint32_t base_depth = 0;
    rule.kind = row->cfa.number == ARCH_DWARF_SP     ? RULE_FROM_SP
                : row->cfa.number == ARCH_DWARF_FP   ? RULE_FROM_FP
                : row->cfa.number == ARCH_DWARF_BASE ? RULE_FROM_BASE
                                                     : RULE_FULL_ROW;
    if (row->cfa.kind != EH_IS_REGISTER || row->followed[FOLLOWED_SP].kind != EH_UNCHANGED ||
        !find_depth(row->return_address, INT32_MAX, &rule.return_depth) ||
        !find_depth(row->followed[FOLLOWED_FP], INT32_MAX, &rule.fp_depth) ||
        !find_depth(row->followed[FOLLOWED_BASE], UINT16_MAX, &base_depth))
        return rule_of_kind(RULE_FULL_ROW);
    rule.base_depth = (uint16_t)base_depth;
    return rule;
}

static bool is_signal_trampoline(const struct unwind_tables *tables, uintptr_t pc,
                                 bool is_interrupted)
{
    uint8_t code[ARCH_SIGRETURN_SIZE];
    return (code_read(tables, pc, code, sizeof code) && arch_is_sigreturn(code)) ||
           (is_interrupted && code_read(tables, pc - ARCH_SIGRETURN_SECOND, code, sizeof code) &&
            arch_is_sigreturn(code));
}

/* The start of aarch64's PLT pushes two words and jumps to the lazy binder, which pops them. So
 * reading ahead would take that jump for a tail call. */
static bool is_in_plt_header(const struct unwind_tables *tables, uintptr_t pc, struct rule *rule)
{
    enum { SIZE = 4, FOLLOWING = 4 };
    static const uint8_t push[SIZE] = {0xf0, 0x7b, 0xbf, 0xa9}; /* stp x16, x30, [sp, -16]! */
    uint8_t code[(FOLLOWING + 2) * SIZE];
    if (!ARCH_DWARF_LINK || !code_read(tables, pc - (uintptr_t)FOLLOWING * SIZE, code, sizeof code))
        return false;
    for (size_t i = 0; i < sizeof code / SIZE; i++)
        if (__builtin_memcmp(code + i * SIZE, push, SIZE) == 0) {
            rule->cfa_offset = i < FOLLOWING ? 2 * WORD : 0;
            return true;
        }
    return false;
}

/* glibc's table for that binder leaves the two words out of the frame, and so has the return
 * address above the CFA. It says that only from the second instruction on. */
static bool is_lazy_binder(const struct unwind_tables *tables, const struct eh_fde *fde,
                           uintptr_t address, struct eh_row row)
{
    return ARCH_DWARF_LINK &&
           (address != fde->start ||
            row_at(tables, fde, address + ARCH_LONGEST_INSTRUCTION, &row)) &&
           row.return_address.kind == EH_AT_CFA && row.return_address.offset == WORD;
}

static struct rule guess(const struct unwind_tables *tables, uintptr_t pc, bool is_interrupted)
{
    struct rule rule = {.kind = RULE_FROM_SP};
    if (is_interrupted && is_in_plt_header(tables, pc, &rule))
        return rule;
    const enum inference found = tables && !tables->is_generated
                                     ? infer_rule(tables, pc, is_interrupted, &rule)
                                     : INFERRED_NOTHING;
    if (found == INFERRED_SURELY || (found == INFERRED_PERHAPS && is_interrupted))
        return rule;
    if (tables && tables->has_start_up_code && !is_interrupted && rule.kind == RULE_FROM_SP) {
        rule.kind = RULE_START_UP;
        return rule;
    }
    return (struct rule){.kind = RULE_FRAME_RECORD,
                         .cfa_offset = 2 * WORD,
                         .return_depth = WORD,
                         .fp_depth = 2 * WORD};
}

static struct rule without_table(const struct unwind_tables *tables, uintptr_t pc,
                                 bool is_interrupted)
{
    if (is_signal_trampoline(tables, pc, is_interrupted))
        return rule_of_kind(RULE_SIGNAL);
    if (is_interrupted || follows_call(tables, pc))
        return guess(tables, pc, is_interrupted);
    /* makecontext and its like plant a function's first instruction as a return address. */
    struct eh_fde fde;
    const bool is_planted = tables && tables_find(tables, pc, &fde) && fde.start == pc;
    return rule_of_kind(is_planted ? RULE_COROUTINE_END : RULE_NOT_CODE);
}

static struct rule work_out(uintptr_t pc, bool is_interrupted)
{
    const uintptr_t address = rule_address(pc, is_interrupted);
    if (unwind_stubs_at(address))
        return rule_of_kind(RULE_STUB);
    /* Finding an unknown module is slow, so a word must look like a return address first. */
    cprof_module_id module = module_known_at(address);
    if (!module && (is_interrupted || follows_call(NULL, pc)))
        module = module_at(address);
    const struct unwind_tables *tables = unwind_tables_of(module);
    struct eh_fde fde;
    struct eh_row row;
    if (!tables || !tables_find(tables, address, &fde) || fde.end - fde.start > UINT32_MAX ||
        (pc == fde.end && !follows_call(tables, pc))) {
        const struct rule rule = without_table(tables, pc, is_interrupted);
        const bool is_code = tables && range_has(tables->code, address);
        return is_code || rule.kind == RULE_SIGNAL ? rule : rule_of_kind(RULE_NOT_CODE);
    }
    /* Not every trampoline's table is complete, and the kernel's frame is always the same. */
    if (fde.cie.is_signal_frame && is_signal_trampoline(tables, pc, is_interrupted))
        return rule_of_kind(RULE_SIGNAL);
    struct rule rule =
        row_at(tables, &fde, address, &row) && !is_lazy_binder(tables, &fde, address, row)
            ? compact(&row)
            : without_table(tables, pc, is_interrupted);
    rule.before = (uint32_t)(pc - fde.start);
    rule.after = (uint32_t)(fde.end - pc);
    return rule;
}

/* When the cache has had as many misses as it has sets, a larger and empty one takes its place. The
 * old one stays, since another thread may be reading it. */
static void note_miss(void)
{
    static uint32_t misses;
    const unsigned bits = KEY_BITS - rule_cache_shift(load_relaxed(&rule_cache));
    if (bits == MOST_SET_BITS || __atomic_add_fetch(&misses, 1, __ATOMIC_RELAXED) % (1U << bits))
        return;
    uint8_t *sets = pages_map_for_cache(sizeof(struct rule_set) << (bits + GROWTH_BITS));
    if (sets)
        store_relaxed(&rule_cache, sets + (KEY_BITS - bits - GROWTH_BITS));
}

static void write_entry(struct rule_entry *entry, const struct rule_entry *from)
{
    for (size_t i = 0; i < RULE_WORDS; i++)
        store_relaxed(&entry->words[i], load_relaxed(&from->words[i]));
    store_relaxed(&entry->check, load_relaxed(&from->check));
}

struct rule rule_at(uintptr_t pc, bool is_interrupted)
{
    union rule_words found;
    if (rule_cached(pc, is_interrupted, &found.rule))
        return found.rule;
    const uint64_t key = rule_key(pc, is_interrupted); /* Before the tables are read. */
    found.rule = work_out(pc, is_interrupted);
    /* Code may yet be loaded there. */
    if (found.rule.kind == RULE_NOT_CODE)
        return found.rule;
    const cprof_module_id module = module_known_at(rule_address(pc, is_interrupted));
    found.rule.is_runtime =
        module && (module_facts(module)->flags & CPROF_MODULE_RUNTIME ||
                   module_is_runtime_code(module, rule_address(pc, is_interrupted)));
    note_miss();
    const uint64_t *words = found.words;
    struct rule_entry *set = rule_set(key);
    write_entry(&set[1], &set[0]);
    write_entry(&set[0], &(struct rule_entry){key ^ words[0] ^ words[1] ^ words[2],
                                              {words[0], words[1], words[2]}});
    return found.rule;
}
