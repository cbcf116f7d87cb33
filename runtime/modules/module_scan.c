#include "modules/module_scan.h"

#include <sys/auxv.h>

#include "base/next.h"
#include "base/system.h"
#include "modules/module_facts.h"
#include "modules/modules.h"
#include "modules/program.h"

struct scan {
    bool is_first, skipped, passed_loader;
    uint64_t changes;
};

/* The loader's count of modules added and removed, as of the last whole scan. */
static uint64_t scanned_changes;

static int visit(struct dl_phdr_info *listed, size_t size, void *state)
{
    struct scan *scan = state;
    if (scan->is_first &&
        size >= offsetof(struct dl_phdr_info, dlpi_subs) + sizeof listed->dlpi_subs) {
        scan->changes = 1 + listed->dlpi_adds + listed->dlpi_subs;
        scan->skipped = scan->changes == load_published(&scanned_changes);
        if (scan->skipped)
            return 1;
    }
    struct cprof_module facts;
    module_read_headers(&facts, listed->dlpi_addr, listed->dlpi_phdr, listed->dlpi_phnum);
    if (facts.start >= facts.end)
        return 0;
    const struct address_range extent = {facts.start, facts.end};
    const char *name = listed->dlpi_name ? listed->dlpi_name : "";
    const uintptr_t vdso = getauxval(AT_SYSINFO_EHDR);
    if (scan->is_first) {
        modules_finish_unloading();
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
    scan->is_first = false;
    module_listed(&facts, name);
    /* Whatever dlopen adds is listed after the loader. */
    if (facts.flags || (getauxval(AT_BASE) && !scan->passed_loader))
        module_set_lasting(module_known_at(facts.start));
    scan->passed_loader |= facts.start == getauxval(AT_BASE);
    return 0;
}

void modules_scan(void)
{
    struct scan scan = {.is_first = true};
    dl_iterate_phdr(visit, &scan);
    if (scan.skipped)
        return;
    modules_drop_unmapped();
    publish(&scanned_changes, scan.changes);
}
