#include "modules/module_scan.h"

#include <sys/auxv.h>

#include "base/fork.h"
#include "base/next.h"
#include "modules/module_facts.h"
#include "modules/modules.h"
#include "modules/program.h"

/* The loader's counts of the modules that it has added and removed, and the length of its list. */
struct listing {
    uint64_t added, removed, length;
};

struct scan {
    uint64_t number;
    struct listing now;
    uint64_t known;  /* So many at the front of the list were in it before. */
    bool only_added; /* Then they need not even be marked as still there. */
    bool is_skipped, passed_loader;
};

static uint64_t scans;

/* As of the last scan. */
static struct {
    struct lock lock;
    struct listing listing;
} last RESET_ON_FORK;

/* The loader adds only at the end of its list. */
static void plan(struct scan *scan, const struct dl_phdr_info *first, size_t size)
{
    lock_acquire(&last.lock);
    const struct listing before = last.listing;
    scan->number = ++scans;
    lock_release(&last.lock);
    scan->passed_loader = scan->number > 1;
    const bool has_counts =
        size >= offsetof(struct dl_phdr_info, dlpi_subs) + sizeof first->dlpi_subs;
    if (has_counts)
        scan->now = (struct listing){first->dlpi_adds, first->dlpi_subs, 0};
    const bool none_added = has_counts && before.length && before.added == scan->now.added;
    const bool none_removed = has_counts && before.length && before.removed == scan->now.removed;
    scan->is_skipped = none_added && none_removed;
    scan->known = none_added || none_removed ? before.length : 0;
    scan->only_added = !scan->is_skipped && !modules_finish_unloading() && none_removed;
}

static uintptr_t end_of_first_segment(const struct dl_phdr_info *listed)
{
    const Elf64_Phdr *header = listed->dlpi_phdr;
    while (header->p_type != PT_LOAD)
        header++;
    return listed->dlpi_addr + header->p_vaddr + header->p_filesz;
}

static int visit(struct dl_phdr_info *listed, size_t size, void *state)
{
    struct scan *scan = state;
    const bool is_first = scan->now.length == 0;
    if (is_first)
        plan(scan, listed, size);
    if (scan->is_skipped)
        return 1;
    if (++scan->now.length <= scan->known &&
        (scan->only_added || module_still_listed((uintptr_t)listed->dlpi_phdr, NULL, scan->number)))
        return 0;
    struct cprof_module facts;
    module_read_headers(&facts, listed->dlpi_addr, listed->dlpi_phdr, listed->dlpi_phnum);
    if (facts.start >= facts.end)
        return 0;
    const struct address_range extent = {facts.start, facts.end};
    const char *name = listed->dlpi_name ? listed->dlpi_name : "";
    const uintptr_t vdso = getauxval(AT_SYSINFO_EHDR);
    if (is_first) {
        facts.flags = CPROF_MODULE_PROGRAM;
        /* Unless the loader itself was run, with the program as its argument. */
        if (getauxval(AT_BASE) || !is_dynamically_linked())
            name = program_path();
    } else if (vdso && range_has(extent, vdso)) {
        facts.flags = CPROF_MODULE_NO_FILE;
        name = "vdso";
    } else if (RUNTIME_IS_SHARED && range_has(extent, (uintptr_t)modules_scan)) {
        facts.flags = CPROF_MODULE_RUNTIME;
    }
    module_listed(&facts, name, end_of_first_segment(listed), scan->number);
    /* Whatever dlopen adds is listed after the loader. */
    if (facts.flags || (getauxval(AT_BASE) && !scan->passed_loader))
        module_set_lasting(module_known_at(facts.start));
    scan->passed_loader |= facts.start == getauxval(AT_BASE);
    return 0;
}

void modules_scan(void)
{
    struct scan scan = {0};
    dl_iterate_phdr(visit, &scan);
    if (scan.is_skipped)
        return;
    if (!scan.only_added)
        modules_drop_unlisted(scan.number);
    lock_acquire(&last.lock);
    last.listing = scan.now;
    lock_release(&last.lock);
}
