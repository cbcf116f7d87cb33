#include "sources/latency/latency.h"

#include <sys/auxv.h>

#include "base/settings.h"
#include "base/warn.h"
#include "cprof_arc_kinds.h"
#include "modules/modules.h"
#include "modules/program.h"
#include "sources/latency/globs.h"
#include "sources/latency/stopwatch.h"
#include "sources/latency/symbols.h"
#include "sources/patch/bracket.h"

/* One symbol's code. Only added to, so hooks need no lock; a forked child keeps them. */
struct timed_code {
    struct bracket bracket;
    struct address_range code;
    struct stopwatch_name name;
    struct timed_code *next_clone; /* A ring. */
    uint64_t symbol_hash;
    bool is_clone, is_patched, has_hooks;
    const char *refusal; /* Why it is not patched. */
    struct cprof_timed_function *record;
};

enum { BY_ADDRESS = 2 * STOPWATCHES };

static struct functions {
    struct timed_code all[STOPWATCHES];
    size_t count;
    uint16_t by_address[BY_ADDRESS];                   /* A hash table of 1 + an index. */
    uint8_t was_searched[(UINT16_MAX + 1) / CHAR_BIT]; /* By module. */
} * functions;

static struct item_list records RESET_ON_FORK;

bool latency_is_on;

static void write_limits(const struct timed_code *timed)
{
    if (!timed->record)
        return;
    store_relaxed(&timed->record->refusal,
                  timed->is_patched || timed->has_hooks ? 0 : store_string(timed->refusal));
    const bool may_miss = timed->is_patched && timed->bracket.may_miss_returns && !timed->has_hooks;
    store_relaxed(&timed->record->flags, may_miss ? CPROF_TIMED_MAY_MISS_RETURNS : 0);
}

static void record(struct timed_code *timed)
{
    timed->record = list_reserve(&records, NULL);
    if (!timed->record)
        return;
    *timed->record =
        (struct cprof_timed_function){.address = timed->code.start, .module = timed->name.module};
    write_limits(timed);
    list_commit(&records);
}

void latency_begin(void)
{
    if (!latency_is_on)
        return;
    records = ITEM_LIST(CPROF_TAG_TIMED_FUNCTION, struct cprof_timed_function);
    globs_record();
    for (size_t i = 0; i < functions->count; i++)
        record(&functions->all[i]);
}

void latency_start(void)
{
    functions = globs_start(settings.latency) ? pages_map(sizeof *functions) : NULL;
    if (!functions)
        return;
    stopwatches_start();
    brackets_expect();
    latency_is_on = true;
    latency_begin();
}

/* The place of the loaded function at this address, or else a free one. */
static uint16_t *place_of(uintptr_t address)
{
    for (size_t at = address * UINT64_C(0x9e3779b97f4a7c15) >> 40;; at++) {
        uint16_t *place = &functions->by_address[at % BY_ADDRESS];
        const uint16_t found = load_published(place);
        if (!found || (functions->all[found - 1].code.start == address &&
                       module_is_loaded(functions->all[found - 1].name.module)))
            return place;
    }
}

static uint64_t hash_of(struct span text)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (uint8_t)text.start[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* A function and its clones may call one another, and so share a stopwatch. Two static functions of
 * one name do not. */
static void join_clones(struct timed_code *timed)
{
    for (struct timed_code *other = timed; other-- > functions->all;) {
        if (other->name.module != timed->name.module)
            return;
        if (other->symbol_hash == timed->symbol_hash && (other->is_clone || timed->is_clone)) {
            timed->name = other->name;
            timed->next_clone = other->next_clone;
            publish(&other->next_clone, timed);
            return;
        }
    }
}

static void on_entry(struct bracket *bracket, const struct registers *caller)
{
    stopwatch_enter(&((const struct timed_code *)bracket)->name, bracket->request.function, caller);
}

static void on_leaving(struct bracket *bracket, const struct registers *caller)
{
    stopwatch_leave(&((const struct timed_code *)bracket)->name, caller);
}

static void on_decision(struct bracket *bracket, const char *refusal)
{
    struct timed_code *timed = (struct timed_code *)bracket;
    timed->is_patched = !refusal;
    timed->refusal = refusal;
    write_limits(timed);
}

static void consider(const struct function_symbol *symbol, void *state)
{
    static bool has_warned;
    const cprof_module_id module = *(const cprof_module_id *)state;
    const struct span name = source_symbol(symbol->name);
    /* The runtime calls getauxval with its locks held. */
    if (!name.length || symbol->address == (uintptr_t)getauxval ||
        module_is_runtime_code(module, symbol->address) || !globs_match(name))
        return;
    uint16_t *place = place_of(symbol->address);
    if (*place)
        return;
    if (functions->count == STOPWATCHES) {
        if (!has_warned)
            warn("CPROF_LATENCY matches more than 4,096 functions; ", symbol->name,
                 " and the rest are not timed");
        has_warned = true;
        return;
    }
    struct timed_code *timed = &functions->all[functions->count];
    *timed = (struct timed_code){.code = {symbol->address, symbol->address + symbol->size},
                                 .name = {(uint32_t)functions->count, module, symbol->address},
                                 .next_clone = timed,
                                 .symbol_hash = hash_of(name),
                                 .is_clone = symbol->name[name.length] != '\0',
                                 .refusal = "its code could not be changed, and no exit hook ran"};
    timed->bracket = (struct bracket){
        {.function = symbol->address}, module, on_entry, on_leaving, .decided = on_decision};
    bracket_request(&timed->bracket);
    join_clones(timed);
    record(timed);
    publish(place, (uint16_t)++functions->count);
}

static int search_image(struct dl_phdr_info *image, size_t size, void *unused)
{
    (void)size, (void)unused;
    const Elf64_Phdr *segment = image->dlpi_phdr;
    while (segment->p_type != PT_LOAD)
        segment++;
    cprof_module_id module = module_at(image->dlpi_addr + segment->p_vaddr);
    uint8_t *was_searched = &functions->was_searched[module / CHAR_BIT];
    const uint8_t bit = (uint8_t)(1U << module % CHAR_BIT);
    if (!module || *was_searched & bit)
        return 0;
    *was_searched |= bit;
    const uint8_t flags = module_facts(module)->flags;
    if (!(flags & (CPROF_MODULE_NO_FILE | CPROF_MODULE_RUNTIME)))
        symbols_of_image(image, flags & CPROF_MODULE_PROGRAM ? program_path() : image->dlpi_name,
                         consider, &module);
    return 0;
}

static void search_images(void)
{
    dl_iterate_phdr(search_image, NULL);
}

void latency_find_functions(void)
{
    if (latency_is_on)
        thread_run_unrecorded(search_images);
}

/* NULL unless the hooks are to time this arc's calls. */
static struct timed_code *timed_by_hooks(const struct cprof_arc *arc)
{
    const uint16_t found = hook_reports_exits(arc->flags) ? *place_of(arc->callee) : 0;
    if (!found)
        return NULL;
    struct timed_code *timed = &functions->all[found - 1];
    const struct timed_code *clone = timed;
    do {
        if (clone->is_patched && range_has(clone->code, arc->pc))
            return clone->bracket.may_miss_returns ? timed : NULL;
    } while ((clone = load_published(&clone->next_clone)) != timed);
    return timed;
}

bool latency_times_arc(const struct cprof_arc *arc)
{
    return timed_by_hooks(arc) != NULL;
}

void latency_hook_entered(const struct cprof_arc *arc)
{
    struct timed_code *timed = timed_by_hooks(arc);
    if (!timed)
        return;
    if (!timed->has_hooks) {
        timed->has_hooks = true;
        write_limits(timed);
    }
    stopwatch_enter_arc(&timed->name, arc, timed->is_patched && range_has(timed->code, arc->pc));
}

void latency_hook_leaving(const struct cprof_arc *arc, const struct registers *at)
{
    const struct timed_code *timed = timed_by_hooks(arc);
    if (timed)
        stopwatch_leave_arc(&timed->name, arc, at);
}
