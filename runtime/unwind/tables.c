#include "unwind/tables.h"

#include <string.h>
#include <sys/auxv.h>

#include "arch/unwind.h"
#include "base/system.h"
#include "modules/modules.h"
#include "unwind/fde_index.h"
#include "unwind/memory.h"

/* By a module's id, in blocks that are mapped when first needed. */
enum { BLOCK_MODULES = 512 };
static const struct unwind_tables **blocks[(UINT16_MAX + 1) / BLOCK_MODULES];

struct image {
    const struct cprof_module *facts;
    bool is_lasting;
    uintptr_t bias, headers;
    size_t header_count;
};

static bool image_read(const struct image *image, void *to, uintptr_t from, size_t size)
{
    if (!image->is_lasting)
        return memory_copy(to, from, size);
    memcpy(to, (const void *)from, size);
    return true;
}

/* The program headers are in the first page, as every linker lays them out. */
static bool find_headers(struct image *image)
{
    Elf64_Ehdr elf;
    const uintptr_t start = image->facts->start;
    if (start % SMALLEST_PAGE || !address_readable(start) ||
        !image_read(image, &elf, start, sizeof elf))
        return false;
    if (memcmp(elf.e_ident, ELFMAG, SELFMAG) == 0 && elf.e_phoff < SMALLEST_PAGE &&
        elf.e_phoff + elf.e_phnum * sizeof(Elf64_Phdr) <= SMALLEST_PAGE) {
        image->headers = start + elf.e_phoff;
        image->header_count = elf.e_phnum;
    }
    return true;
}

/* With its address as loaded. */
static Elf64_Phdr segment_at(const struct image *image, size_t index)
{
    Elf64_Phdr header;
    if (!image_read(image, &header, image->headers + index * sizeof header, sizeof header))
        return (Elf64_Phdr){.p_type = PT_NULL};
    header.p_vaddr += image->bias;
    return header;
}

static bool is_readable_load(const Elf64_Phdr *segment)
{
    return segment->p_type == PT_LOAD && segment->p_flags & PF_R;
}

/* From the address to the end of its segment, or to `most` bytes. Empty on failure. */
static struct eh_section section_at(const struct image *image, uintptr_t address, size_t most)
{
    for (size_t i = 0; i < image->header_count; i++) {
        const Elf64_Phdr segment = segment_at(image, i);
        if (!is_readable_load(&segment) || address - segment.p_vaddr >= segment.p_filesz)
            continue;
        const size_t left = segment.p_vaddr + segment.p_filesz - address;
        const size_t size = left < most ? left : most;
        if (image->is_lasting)
            return (struct eh_section){(const uint8_t *)address, size, address};
        uint8_t *copy = pages_map(size);
        if (copy && memory_copy(copy, address, size))
            return (struct eh_section){copy, size, address};
        if (copy)
            pages_unmap(copy, size);
    }
    return (struct eh_section){0};
}

static void add_code(struct unwind_tables *tables, const struct image *image,
                     const Elf64_Phdr *segment)
{
    const uintptr_t start = segment->p_vaddr, end = start + segment->p_filesz;
    tables->code.start = tables->code.end ? tables->code.start : start;
    tables->code.end = end;
    if (image->is_lasting && is_readable_load(segment) &&
        end - start > tables->lasting_code.end - tables->lasting_code.start)
        tables->lasting_code = (struct address_range){start, end};
}

/* A static program has no header to say where .eh_frame is, and its file may be out of reach. */
static void search_for_frames(struct unwind_tables *tables, const struct image *image)
{
    size_t most = 0;
    for (size_t i = 0; i < image->header_count; i++) {
        const Elf64_Phdr segment = segment_at(image, i);
        if (!is_readable_load(&segment) || segment.p_flags & PF_W)
            continue;
        struct eh_section frames = section_at(image, segment.p_vaddr, SIZE_MAX);
        const size_t count = frames_search(&frames, tables->code);
        if (count > most) {
            most = count;
            tables->frames = frames;
        }
    }
}

/* glibc has tables for all but the loader's entry point. musl, which is its own loader, has none.
 */
static bool has_start_up_code(const struct cprof_module *facts)
{
    const uintptr_t loader = getauxval(AT_BASE);
#ifndef __GLIBC__
    if (!loader)
        return facts->flags & CPROF_MODULE_PROGRAM;
#endif
    return facts->start == loader;
}

static void fill(struct unwind_tables *tables, const struct image *image)
{
    struct eh_section header = {0};
    for (size_t i = 0; i < image->header_count; i++) {
        const Elf64_Phdr segment = segment_at(image, i);
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            add_code(tables, image, &segment);
        if (segment.p_type == PT_GNU_EH_FRAME)
            header = section_at(image, segment.p_vaddr, segment.p_filesz);
    }
    const uintptr_t frames = eh_read_header(&header, &tables->index);
    if (frames)
        tables->frames = section_at(image, frames, SIZE_MAX);
    else if (image->is_lasting)
        search_for_frames(tables, image);
    if (!tables->index.count)
        tables->index = fde_index_build(&tables->frames);
    tables->is_generated = !image->header_count;
    if (tables->is_generated)
        tables->code = (struct address_range){image->facts->start, image->facts->end};
    tables->has_start_up_code = has_start_up_code(image->facts);
}

/* It takes no lock, since a handler may interrupt it: at worst the work is done twice. */
static __attribute__((noinline)) const struct unwind_tables *load(cprof_module_id module)
{
    const uint32_t generation = load_relaxed(&modules_generation);
    const struct cprof_module *facts = module_facts(module);
    /* The vDSO is linked at 0, and has no recorded bias if only the kernel listed it. */
    struct image image = {.facts = facts,
                          .bias = facts->flags & CPROF_MODULE_NO_FILE ? facts->start : facts->bias,
                          .is_lasting = module_is_lasting(module)};
    struct unwind_tables *tables = find_headers(&image) ? pages_map(sizeof *tables) : NULL;
    if (!tables)
        return NULL;
    fill(tables, &image);
    /* What was copied while the module was being unloaded must not stand for it when it is back. */
    const bool stayed = image.is_lasting || (address_readable(image.facts->start) &&
                                             generation == load_relaxed(&modules_generation));
    if (!stayed)
        return NULL;
    const struct unwind_tables **block = load_published(&blocks[module / BLOCK_MODULES]);
    block = block ? block : pages_map(BLOCK_MODULES * sizeof *block);
    if (block) {
        publish(&block[module % BLOCK_MODULES], tables);
        publish(&blocks[module / BLOCK_MODULES], block);
    }
    return tables;
}

const struct unwind_tables *unwind_tables_of(cprof_module_id module)
{
    const struct unwind_tables **block = load_published(&blocks[module / BLOCK_MODULES]);
    const struct unwind_tables *tables =
        block ? load_published(&block[module % BLOCK_MODULES]) : NULL;
    return tables || !module ? tables : load(module);
}

bool code_read(const struct unwind_tables *tables, uintptr_t address, uint8_t *code, size_t size)
{
    if (!tables || !range_has(tables->lasting_code, address) ||
        size > tables->lasting_code.end - address)
        return memory_copy(code, address, size);
    memcpy(code, (const void *)address, size);
    return true;
}

bool follows_call(const struct unwind_tables *tables, uintptr_t pc)
{
    uint8_t code[ARCH_LONGEST_CALL];
    return code_read(tables, pc - sizeof code, code, sizeof code) && arch_ends_with_call(code);
}
