/* unwinder_host.h: all that the unwinder asks of the rest of the runtime, for a program that links
 * it alone. The program calls host_list_modules after it loads or unloads a library. */
#pragma once
#include "program.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/pages.h"
#include "unwind/unwind.h"

uint32_t modules_generation;
static struct cprof_module host_modules[64];
static cprof_module_id host_count, host_lasting;

static int host_add_module(struct dl_phdr_info *listed, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct cprof_module facts = {.bias = listed->dlpi_addr, .start = UINT64_MAX};
    for (const Elf64_Phdr *h = listed->dlpi_phdr; h < listed->dlpi_phdr + listed->dlpi_phnum; h++)
        if (h->p_type == PT_LOAD) {
            facts.start = facts.end ? facts.start : facts.bias + h->p_vaddr;
            facts.end = facts.bias + h->p_vaddr + h->p_memsz;
        }
    facts.flags = host_count ? 0 : CPROF_MODULE_PROGRAM;
    if (!module_known_at(facts.start))
        host_modules[++host_count] = facts;
    return 0;
}

static inline void host_list_modules(void)
{
    dl_iterate_phdr(host_add_module, NULL);
    /* A static musl does not list it. */
    const uintptr_t vdso = getauxval(AT_SYSINFO_EHDR);
    if (vdso && !module_known_at(vdso))
        host_modules[++host_count] =
            (struct cprof_module){.start = vdso, .end = vdso + 8192, .flags = CPROF_MODULE_NO_FILE};
    host_lasting = host_lasting ? host_lasting : host_count;
    __atomic_fetch_add(&modules_generation, 1, __ATOMIC_RELAXED);
}

cprof_module_id module_known_at(uintptr_t address)
{
    for (cprof_module_id id = 1; id <= host_count; id++)
        if (address >= host_modules[id].start && address < host_modules[id].end)
            return id;
    return 0;
}

cprof_module_id module_at(uintptr_t address)
{
    return module_known_at(address);
}

const struct cprof_module *module_facts(cprof_module_id id)
{
    return &host_modules[id];
}

bool module_is_runtime_code(cprof_module_id id, uintptr_t address)
{
    (void)id, (void)address;
    return false;
}

bool module_is_lasting(cprof_module_id id)
{
    return id <= host_lasting;
}

long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    return arch_syscall(number, a, b, c, d, e, f);
}

void *pages_map_for_cache(size_t size)
{
    return pages_map(size);
}

void *pages_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void pages_unmap(void *pages, size_t size)
{
    munmap(pages, size);
}

bool address_readable(uintptr_t address)
{
    /* The kernel reads the mask before it finds fault with the operation. */
    return address && arch_syscall(SYS_rt_sigprocmask, -1, (long)(address & ~(uintptr_t)7), 0, 8, 0,
                                   0) != -EFAULT;
}
