#include "sources/patch/plt.h"

#include "base/system.h"
#include "sources/patch/code.h"

enum { ENTRY_ALIGNMENT = 8 };

/* Section headers are not loaded, so an entry is known by its code and the word that it uses. */
static void search(struct survey *survey, const struct imported_table *imports, uintptr_t start,
                   uintptr_t end)
{
    for (uintptr_t at = round_up(start, ENTRY_ALIGNMENT); at < end; at += ENTRY_ALIGNMENT) {
        uintptr_t entry_end;
        const uintptr_t slot = code_plt_slot(at, end - at, &entry_end);
        struct imported *import = slot ? imported_at(imports, slot) : NULL;
        if (!import || import->plt)
            continue;
        import->plt = arena_take(&survey->arena, sizeof *import->plt);
        survey->out_of_memory |= !import->plt;
        if (import->plt)
            *import->plt = function_between(at, entry_end);
    }
}

void plt_find(struct survey *survey, const struct imported_table *imports)
{
    const struct function *next = survey->functions, *const last = next + survey->function_count;
    for (size_t i = 0; imports->count && i < survey->image->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &survey->image->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        uintptr_t start = survey->image->dlpi_addr + segment->p_vaddr;
        const uintptr_t end = start + segment->p_filesz;
        for (; next < last && next->start < end; next++) {
            if (next->flags & FUNCTION_PLUMBING)
                continue;
            search(survey, imports, start, next->start);
            start = next->end;
        }
        search(survey, imports, start, end);
    }
}

uintptr_t plt_slot_behind(const struct survey *survey, uintptr_t address)
{
    const struct function *function = survey_function_at(survey, address);
    uintptr_t end;
    if (function && !(function->flags & FUNCTION_PART))
        return 0;
    return code_plt_slot(address, survey_bytes_at(survey, address, PF_R | PF_X), &end);
}
