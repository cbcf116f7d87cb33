/* elf_file.h: the headers, segments and sections of an ELF file that may be corrupt. */
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const uint8_t *data;
    size_t size;
};

struct elf_segment {
    uint64_t address, memory_size; /* At link time. */
    uint64_t offset;
    struct bytes contents; /* What the file holds of it. */
    bool executable;
};

struct elf_section {
    const char *name;
    uint32_t type, link;
    uint64_t flags, address, size, entry_size;
    struct bytes contents; /* As stored, perhaps compressed; empty if they lie outside the file. */
};

struct elf_notes {
    struct bytes contents;
    uint64_t alignment;
};

struct elf_file {
    struct bytes image;
    bool mapped;
    uint64_t size, mtime_ns;
    uint16_t machine; /* e_machine. */
    /* Little-endian and 64-bit. Of other files only the fields above are read. */
    bool supported;
    bool position_independent; /* A PIE or a shared object. */
    bool debug_only;           /* A separate debug file: its segments have no contents. */
    const char *interpreter;   /* NULL for a static program, and for most shared objects. */
    struct bytes dynamic;      /* The PT_DYNAMIC segment. */
    struct bytes build_id;
    ARRAY(struct elf_segment) segments; /* The loadable ones. */
    ARRAY(struct elf_section) sections;
    ARRAY(struct elf_notes) notes;
};

bool elf_has_magic(const uint8_t *bytes, size_t size);

/* The error names the path and the cause. After a failure there is nothing to close. */
bool elf_open(struct elf_file *elf, const char *path, struct error *error);

/* The same for bytes that outlive `elf`; `name` is for messages. */
bool elf_parse(struct elf_file *elf, struct bytes image, const char *name, struct error *error);

void elf_close(struct elf_file *elf);

bool elf_has_note(const struct elf_file *elf, const char *owner);

/* NULL if there is none. */
const struct elf_section *elf_section_named(const struct elf_file *elf, const char *name);
const struct elf_section *elf_section_of_type(const struct elf_file *elf, uint32_t type);

/* The section that sh_link names: the strings of a symbol table, the symbols of relocations. */
struct bytes elf_linked_contents(const struct elf_file *elf, const struct elf_section *section);

/* From a link-time address to the end of its segment; empty if the file does not hold it. */
struct bytes elf_bytes_at(const struct elf_file *elf, uint64_t address);

/* "x86-64", "aarch64"...; "an unknown machine" otherwise. */
const char *elf_machine_name(uint16_t machine);

/* The string at `offset`, or NULL if that is outside `table` or the table is unterminated. */
const char *string_at(struct bytes table, uint64_t offset);

/* Empty unless all of it lies within `whole`. */
struct bytes bytes_slice(struct bytes whole, uint64_t offset, uint64_t size);
bool bytes_equal(struct bytes a, struct bytes b);
char *bytes_in_hex(struct bytes bytes); /* A new string. */

/* Copies out an item of a table that may be misaligned. False past its end. */
bool bytes_item(struct bytes table, uint64_t index, void *item, size_t size);
