#include "process/module_scan.h"

#include <sys/auxv.h>

#include "process/identity.h"
#include "process/module_facts.h"
#include "process/modules.h"
#include "wrap/next.h"

static int visit(struct dl_phdr_info *listed, size_t size, void *state)
{
    (void)size;
    bool *is_first = state;
    struct cprof_module facts;
    module_read_headers(&facts, listed->dlpi_addr, listed->dlpi_phdr, listed->dlpi_phnum);
    if (facts.start >= facts.end)
        return 0;
    const struct stretch extent = {facts.start, facts.end};
    const char *name = listed->dlpi_name ? listed->dlpi_name : "";
    const uintptr_t vdso = getauxval(AT_SYSINFO_EHDR);
    if (*is_first) {
        modules_finish_unloading();
        facts.flags = CPROF_MODULE_PROGRAM;
        /* Unless the loader itself was run, with the program as its argument. */
        if (getauxval(AT_BASE) || !is_dynamically_linked())
            name = identity_program();
    } else if (vdso && stretch_has(extent, vdso)) {
        facts.flags = CPROF_MODULE_NO_FILE;
        name = "vdso";
    } else if (RUNTIME_IS_SHARED && stretch_has(extent, (uintptr_t)modules_scan)) {
        facts.flags = CPROF_MODULE_RUNTIME;
    }
    *is_first = false;
    module_listed(&facts, name);
    return 0;
}

void modules_scan(void)
{
    bool is_first = true;
    dl_iterate_phdr(visit, &is_first);
    modules_drop_unmapped();
}
