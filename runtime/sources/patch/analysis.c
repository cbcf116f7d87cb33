/* analysis.c: lists an image's functions from its unwind tables, and has them scanned. */
#include "sources/patch/analysis.h"

#include "eh_frame_rows.h"
#include "modules/modules.h"
#include "sources/patch/code.h"
#include "sources/patch/parts.h"
#include "sources/patch/scan.h"
#include "unwind/tables.h"

static struct eh_section section_at(const struct survey *survey, uintptr_t address)
{
    return (struct eh_section){(const uint8_t *)address, survey_bytes_at(survey, address, PF_R),
                               address};
}

/* A function starts with the stack as a call leaves it. */
static unsigned flags_of_first_row(const struct eh_section *frames, const struct eh_fde *fde)
{
    struct eh_row row;
    if (fde->cie.is_signal_frame || !eh_row_at(frames, fde, fde->start, NULL, &row) ||
        row.return_address.kind == EH_UNDEFINED)
        return FUNCTION_PART | FUNCTION_PLUMBING;
    return row.cfa.kind == EH_IS_REGISTER && row.cfa.number == CODE_DWARF_STACK_POINTER &&
                   row.cfa.offset == CODE_CALL_PUSHES
               ? 0
               : FUNCTION_PART;
}

static void add_function(struct survey *survey, const struct eh_section *frames,
                         const struct eh_fde *fde)
{
    struct function *function = &survey->functions[survey->function_count];
    if (survey_bytes_at(survey, fde->start, PF_R | PF_X) < fde->end - fde->start)
        return;
    if (survey->function_count && fde->start < function[-1].end) {
        /* Identical functions that the linker has merged may each keep an FDE. */
        if (fde->start != function[-1].start || fde->end != function[-1].end)
            function[-1].flags |= FUNCTION_OPAQUE;
        return;
    }
    *function = function_between(fde->start, fde->end);
    function->fde = (uint32_t)fde->offset;
    function->fde_end = (uint32_t)(fde->instructions.end - frames->bytes);
    function->lsda = fde->lsda;
    function->flags = (fde->lsda ? FUNCTION_HIDDEN_TARGETS : 0) | flags_of_first_row(frames, fde);
    survey->described_size += fde->end - fde->start;
    survey->function_count++;
}

static void link_in_described_order(const struct survey *survey, const struct eh_section *frames)
{
    struct function *const end = survey->functions + survey->function_count;
    for (struct function *function = survey->functions; function < end; function++) {
        size_t offset = function->fde_end;
        struct eh_fde next;
        if (function + 1 < end && function[1].fde == offset)
            function->next_described = function + 1;
        else if (eh_next_fde(frames, &offset, &next))
            function->next_described = survey_function_at(survey, next.start);
    }
}

/* Some toolchains link no .eh_frame_hdr. The unwinder then makes an index of its own. */
static struct eh_section find_frames(const struct survey *survey, uintptr_t header_address,
                                     struct eh_index *index)
{
    if (header_address) {
        const struct eh_section header = section_at(survey, header_address);
        return section_at(survey, eh_read_header(&header, index));
    }
    const struct unwind_tables *tables = unwind_tables_of(module_at(survey->extent.start));
    *index = tables ? tables->index : (struct eh_index){0};
    return tables ? tables->frames : (struct eh_section){0};
}

static void list_functions(struct survey *survey, uintptr_t header_address)
{
    struct eh_index index;
    const struct eh_section frames = find_frames(survey, header_address, &index);
    survey->functions =
        arena_take_populated(&survey->arena, (index.count + 1) * sizeof *survey->functions);
    survey->out_of_memory |= !survey->functions;
    for (size_t i = 0; survey->functions && i < index.count; i++) {
        struct eh_fde fde;
        if (eh_read_fde(&frames, index.base + (uint64_t)index.entries[i].fde - frames.address,
                        &fde))
            add_function(survey, &frames, &fde);
    }
    link_in_described_order(survey, &frames);
}

bool survey_image(struct survey *survey, bool with_functions, struct arena *lasting)
{
    const struct dl_phdr_info *image = survey->image;
    survey->extent = image_extent(image);
    uintptr_t header = 0;
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &image->dlpi_phdr[i];
        const uintptr_t start = image->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_GNU_EH_FRAME)
            header = start;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            survey->start = survey->start ? survey->start : start;
            survey->end = start + segment->p_filesz;
        }
    }
    const size_t size = survey->end - survey->start;
    survey->marks = (with_functions ? arena_take_populated : arena_take)(&survey->arena,
                                                                         size + sizeof(uint64_t));
    survey->calls = arena_take(lasting, (size / 64 + 2) * sizeof *survey->calls);
    if (!survey->marks || !survey->calls)
        return false;
    if (with_functions)
        list_functions(survey, header);
    survey_scan(survey);
    survey_find_parts(survey);
    return !survey->out_of_memory;
}
