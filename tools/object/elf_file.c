#include "object/elf_file.h"

#include "base/cursor.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Real files have a dozen segments, and once linked a few dozen sections. */
enum { MAX_SEGMENTS = 256, MAX_SECTIONS = 1 << 16, MAX_BUILD_ID = 64, MAX_NOTES = 64 };

#define ANY_NOTE UINT64_MAX

struct bytes bytes_slice(struct bytes whole, uint64_t offset, uint64_t size)
{
    if (offset > whole.size || size > whole.size - offset || !size)
        return (struct bytes){0};
    return (struct bytes){whole.data + offset, size};
}

bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

char *bytes_in_hex(struct bytes bytes)
{
    char *hex = allocate(bytes.size + 1, 2);
    for (size_t i = 0; i < bytes.size; i++)
        snprintf(hex + 2 * i, 3, "%02x", bytes.data[i]);
    return hex;
}

bool bytes_item(struct bytes table, uint64_t index, void *item, size_t size)
{
    if (index >= table.size / size)
        return false;
    memcpy(item, table.data + index * size, size);
    return true;
}

const char *string_at(struct bytes table, uint64_t offset)
{
    const bool terminated = offset < table.size && table.data[table.size - 1] == '\0';
    return terminated ? (const char *)table.data + offset : NULL;
}

bool elf_has_magic(const uint8_t *bytes, size_t size)
{
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

/* The description of the owner's first note of a type, or of any type for ANY_NOTE. */
static bool find_note(struct elf_notes notes, const char *owner, uint64_t wanted,
                      struct bytes *description)
{
    const uint64_t mask = notes.alignment == 8 ? 7 : 3;
    struct cursor in = cursor_over(notes.contents.data, notes.contents.size);
    for (int i = 0; i < MAX_NOTES && cursor_left(&in); i++) {
        const uint64_t name_size = cursor_uint(&in, 4);
        description->size = cursor_uint(&in, 4);
        const uint64_t type = cursor_uint(&in, 4);
        const uint8_t *name = cursor_take(&in, name_size);
        cursor_take(&in, -(sizeof(Elf64_Nhdr) + name_size) & mask);
        description->data = cursor_take(&in, description->size);
        if (name && description->data && (type == wanted || wanted == ANY_NOTE) &&
            name_size == strlen(owner) + 1 && memcmp(name, owner, name_size) == 0)
            return true;
        cursor_take(&in, -description->size & mask);
    }
    return false;
}

static void add_notes(struct elf_file *elf, struct bytes contents, uint64_t alignment)
{
    const struct elf_notes notes = {contents, alignment};
    array_push(&elf->notes, notes);
    struct bytes id;
    if (!elf->build_id.size && find_note(notes, "GNU", NT_GNU_BUILD_ID, &id) &&
        id.size <= MAX_BUILD_ID)
        elf->build_id = id;
}

bool elf_has_note(const struct elf_file *elf, const char *owner)
{
    struct bytes description;
    for (size_t i = 0; i < elf->notes.count; i++)
        if (find_note(elf->notes.items[i], owner, ANY_NOTE, &description))
            return true;
    return false;
}

static void read_segments(struct elf_file *elf, const Elf64_Ehdr *header)
{
    const struct bytes table =
        bytes_slice(elf->image, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
    Elf64_Phdr raw;
    for (size_t i = 0; i < MAX_SEGMENTS && bytes_item(table, i, &raw, sizeof raw); i++) {
        const struct bytes contents =
            bytes_slice(elf->image, raw.p_offset, elf->debug_only ? 0 : raw.p_filesz);
        if (raw.p_type == PT_LOAD)
            array_push(&elf->segments, (struct elf_segment){raw.p_vaddr, raw.p_memsz, raw.p_offset,
                                                            contents, (raw.p_flags & PF_X) != 0});
        else if (raw.p_type == PT_INTERP)
            elf->interpreter = string_at(contents, 0);
        else if (raw.p_type == PT_DYNAMIC)
            elf->dynamic = contents;
        else if (raw.p_type == PT_NOTE)
            add_notes(elf, contents, raw.p_align);
    }
}

static void read_sections(struct elf_file *elf, const Elf64_Ehdr *header)
{
    Elf64_Shdr raw;
    if (!header->e_shoff ||
        !bytes_item(bytes_slice(elf->image, header->e_shoff, sizeof raw), 0, &raw, sizeof raw))
        return;
    /* Numbers too large for the file header are kept in the first section's. */
    const uint64_t count = header->e_shnum ? header->e_shnum : raw.sh_size;
    const uint32_t names_index =
        header->e_shstrndx == SHN_XINDEX ? raw.sh_link : header->e_shstrndx;
    if (count > MAX_SECTIONS)
        return;
    const struct bytes table = bytes_slice(elf->image, header->e_shoff, count * sizeof raw);
    struct bytes names = {0};
    if (bytes_item(table, names_index, &raw, sizeof raw))
        names = bytes_slice(elf->image, raw.sh_offset, raw.sh_size);

    for (size_t i = 0; bytes_item(table, i, &raw, sizeof raw); i++) {
        const char *name = string_at(names, raw.sh_name);
        const uint64_t stored = raw.sh_type == SHT_NOBITS ? 0 : raw.sh_size;
        const struct elf_section section = {
            .name = name ? name : "",
            .type = raw.sh_type,
            .link = raw.sh_link,
            .flags = raw.sh_flags,
            .address = raw.sh_addr,
            .size = raw.sh_size,
            .entry_size = raw.sh_entsize,
            .contents = bytes_slice(elf->image, raw.sh_offset, stored),
        };
        array_push(&elf->sections, section);
        elf->debug_only |= section.type == SHT_NOBITS && strcmp(section.name, ".text") == 0;
        if (section.type == SHT_NOTE)
            add_notes(elf, section.contents, raw.sh_addralign);
    }
}

bool elf_parse(struct elf_file *elf, struct bytes image, const char *name, struct error *error)
{
    *elf = (struct elf_file){.image = image, .size = image.size};
    Elf64_Ehdr header;
    if (!elf_has_magic(image.data, image.size))
        return fail(error, "%s: not an ELF file", name);
    if (!bytes_item(image, 0, &header, sizeof header))
        return fail(error, "%s: the ELF header is cut off", name);

    const bool little_endian = header.e_ident[EI_DATA] == ELFDATA2LSB;
    elf->machine = little_endian ? header.e_machine : __builtin_bswap16(header.e_machine);
    elf->supported = little_endian && header.e_ident[EI_CLASS] == ELFCLASS64;
    if (elf->supported) {
        elf->position_independent = header.e_type == ET_DYN;
        /* Sections first: in a separate debug file the segments' offsets mean nothing. */
        read_sections(elf, &header);
        read_segments(elf, &header);
    }
    return true;
}

static bool map_and_parse(struct elf_file *elf, int file, const char *path, struct error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return fail(error, "%s: not an ELF file", path);
    const size_t size = (size_t)status.st_size;
    void *image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (image == MAP_FAILED)
        return fail(error, "%s: %s", path, strerror(errno));
    if (!elf_parse(elf, (struct bytes){image, size}, path, error)) {
        munmap(image, size);
        return false;
    }
    elf->mapped = true;
    elf->mtime_ns =
        (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
    return true;
}

bool elf_open(struct elf_file *elf, const char *path, struct error *error)
{
    /* The path may come from a profile and name a FIFO, which must not block. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    const bool opened = file >= 0 ? map_and_parse(elf, file, path, error)
                                  : fail(error, "%s: %s", path, strerror(errno));
    if (file >= 0)
        close(file);
    if (!opened)
        *elf = (struct elf_file){0};
    return opened;
}

void elf_close(struct elf_file *elf)
{
    if (elf->mapped)
        munmap((void *)elf->image.data, elf->image.size);
    array_free(&elf->segments);
    array_free(&elf->sections);
    array_free(&elf->notes);
    *elf = (struct elf_file){0};
}

const struct elf_section *elf_section_named(const struct elf_file *elf, const char *name)
{
    for (size_t i = 0; i < elf->sections.count; i++)
        if (strcmp(elf->sections.items[i].name, name) == 0)
            return &elf->sections.items[i];
    return NULL;
}

const struct elf_section *elf_section_of_type(const struct elf_file *elf, uint32_t type)
{
    for (size_t i = 0; i < elf->sections.count; i++)
        if (elf->sections.items[i].type == type && elf->sections.items[i].contents.size)
            return &elf->sections.items[i];
    return NULL;
}

struct bytes elf_linked_contents(const struct elf_file *elf, const struct elf_section *section)
{
    return section->link < elf->sections.count ? elf->sections.items[section->link].contents
                                               : (struct bytes){0};
}

struct bytes elf_bytes_at(const struct elf_file *elf, uint64_t address)
{
    for (size_t i = 0; i < elf->segments.count; i++) {
        const struct elf_segment *segment = &elf->segments.items[i];
        const uint64_t offset = address - segment->address;
        if (offset < segment->contents.size)
            return bytes_slice(segment->contents, offset, segment->contents.size - offset);
    }
    return (struct bytes){0};
}

const char *elf_machine_name(uint16_t machine)
{
    static const struct {
        uint16_t machine;
        const char *name;
    } known[] = {
        {EM_X86_64, "x86-64"}, {EM_AARCH64, "aarch64"}, {EM_386, "i386"},   {EM_ARM, "32-bit ARM"},
        {EM_RISCV, "RISC-V"},  {EM_PPC64, "PowerPC"},   {EM_S390, "s390x"}, {EM_MIPS, "MIPS"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].machine == machine)
            return known[i].name;
    return "an unknown machine";
}
