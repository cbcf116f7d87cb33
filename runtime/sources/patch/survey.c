#include "sources/patch/survey.h"

size_t survey_bytes_at(const struct survey *survey, uintptr_t address, unsigned flags)
{
    const struct dl_phdr_info *image = survey->image;
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &image->dlpi_phdr[i];
        const uintptr_t offset = address - image->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_filesz &&
            (segment->p_flags & flags) == flags)
            return segment->p_filesz - offset;
    }
    return 0;
}

struct function *survey_function_at(const struct survey *survey, uintptr_t address)
{
    size_t low = 0;
    for (size_t high = survey->function_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (survey->functions[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < survey->functions[low - 1].end ? &survey->functions[low - 1] : NULL;
}

struct address_range image_extent(const struct dl_phdr_info *image)
{
    struct address_range extent = {UINTPTR_MAX, 0};
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &image->dlpi_phdr[i];
        const uintptr_t start = image->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD)
            extent = (struct address_range){start < extent.start ? start : extent.start,
                                            start + segment->p_memsz};
    }
    return extent;
}

struct function function_between(uintptr_t start, uintptr_t end)
{
    struct instruction first;
    const bool lands = decode_at(start, end, &first) && first.traits & INSTRUCTION_LANDING;
    return (struct function){
        .start = start, .end = end, .entry = start + (lands ? first.length : 0)};
}
