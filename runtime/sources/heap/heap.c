/* heap.c: finds every definition of an allocator's function, and has its calls intercepted. */
#include "sources/heap/heap.h"

#include "base/index.h"
#include "base/next.h"
#include "base/settings.h"
#include "modules/linkage.h"
#include "modules/modules.h"
#include "sample/events.h"
#include "sources/heap/by_symbol.h"
#include "sources/heap/history.h"
#include "sources/heap/intercept.h"
#include "sources/heap/live.h"
#include "sources/patch/patched.h"

extern const char heap_entries[INTERCEPTIONS][ENTRY_SIZE] __attribute__((visibility("hidden")));

/* What is known of one load of a module. */
enum fact { SEARCHED, PARTLY_UNSEEN };

static struct allocators {
    struct arena arena;
    struct index facts;
    uint64_t partly_unseen;
} allocators;

static bool is_news(enum fact fact, cprof_module_id module)
{
    const struct index_key key = {module, module_times_loaded(module), fact};
    if (index_get(&allocators.facts, key))
        return false;
    index_put(&allocators.facts, &allocators.arena, key, true);
    return true;
}

/* What a missed operator allocates is still seen, in the malloc that it calls. */
static void note_unseen(const struct heap_function *function, cprof_module_id module)
{
    if (is_operator(function) || !is_news(PARTLY_UNSEEN, module))
        return;
    allocators.partly_unseen++;
    store_loss(CPROF_LOSS_HEAP_UNSEEN, 1);
}

static struct interception *interception_of(uintptr_t address)
{
    for (size_t i = 0; i < INTERCEPTIONS; i++)
        if (interceptions[i].redirection.function == address)
            return &interceptions[i];
    return NULL;
}

static bool intercept(const struct heap_function *function, uintptr_t address,
                      cprof_module_id module)
{
    if (interception_of(address))
        return true; /* Under another name. */
    struct interception *spare = interception_of(0);
    if (!spare)
        return false;
    if (!spare->function)
        redirection_request(&spare->redirection);
    *spare = (struct interception){
        .redirection = {.function = address,
                        .handler = (void (*)(void))(uintptr_t)heap_entries[spare - interceptions],
                        .next = spare->redirection.next},
        .function = function,
        .module = module,
        .times_loaded = module_times_loaded(module)};
    return true;
}

static int search(struct dl_phdr_info *listed, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct linkage linkage;
    if (!linkage_read(listed, &linkage))
        return 0;
    const cprof_module_id module = module_at((uintptr_t)linkage.symbols);
    if (!is_news(SEARCHED, module))
        return 0;
    history_find_clock(&linkage);
    for (const struct heap_function *each = heap_functions; each->name; each++) {
        const Elf64_Sym *symbol = linkage_definition(&linkage, each->name);
        if (!symbol || (each->action == HEAP_FREES && !event_wanted(CPROF_EVENT_HEAP_LIVE)))
            continue;
        /* A program's own new or delete may be inlined in places. The malloc behind it is seen. */
        if (is_operator(each) && module_facts(module)->flags & CPROF_MODULE_PROGRAM &&
            !linkage_definition(&linkage, "malloc"))
            continue;
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC ||
            !intercept(each, listed->dlpi_addr + symbol->st_value, module))
            note_unseen(each, module);
    }
    return 0;
}

static void refuse(const char *reason)
{
    event_refuse(CPROF_EVENT_HEAP, reason, true);
    event_refuse(CPROF_EVENT_HEAP_LIVE, reason, false);
}

void heap_find_allocators(void)
{
    if (!event_available(CPROF_EVENT_HEAP))
        return;
    if (!is_dynamically_linked()) {
        refuse("it needs a dynamically linked program");
        return;
    }
    for (struct interception *each = interceptions; each < interceptions + INTERCEPTIONS; each++)
        if (!module_is_loaded(each->module) ||
            each->times_loaded != module_times_loaded(each->module))
            each->redirection.function = 0;
    dl_iterate_phdr(search, NULL);
}

void heap_reach_unpatched(void)
{
    if (!event_available(CPROF_EVENT_HEAP))
        return;
    for (struct interception *each = interceptions; each < interceptions + INTERCEPTIONS; each++) {
        /* An image with hooks of its own is patched only once they have started. */
        const struct patched *image = patched_of(each->module);
        if (!each->redirection.function || each->redirection.original ||
            (image && image->stage == STAGE_CHOSEN))
            continue;
        if (redirect_by_symbol(&each->redirection) || is_operator(each->function))
            note_unseen(each->function, each->module);
        else
            refuse("this system forbids changing the allocator's code and its symbols");
    }
}

void heap_begin(void)
{
    store_loss(CPROF_LOSS_HEAP_UNSEEN, allocators.partly_unseen);
    if (event_wanted(CPROF_EVENT_HEAP_LIVE))
        live_begin();
}
