#include "process/late_libraries.h"

#include "base/settings.h"
#include "modules/linkage.h"

/* The program comes first in the list. */
static int take_over_gmon_start(struct dl_phdr_info *program, size_t size, void *library_loaded)
{
    (void)size;
    struct linkage linkage;
    const Elf64_Sym *symbol =
        linkage_read(program, &linkage) ? linkage_definition(&linkage, "__gmon_start__") : NULL;
    if (symbol)
        linkage_write(&linkage, (uintptr_t)&symbol->st_value,
                      (uintptr_t)library_loaded - program->dlpi_addr);
    return 1;
}

void late_libraries_watch(void (*library_loaded)(void))
{
    if (settings.libcalls || settings.count[0] || event_wanted(CPROF_EVENT_HEAP))
        dl_iterate_phdr(take_over_gmon_start, (void *)(uintptr_t)library_loaded);
}
