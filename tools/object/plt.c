#include "object/plt.h"

#include "base/cursor.h"
#include "base/map.h"

#include <elf.h>
#include <string.h>

/* What the dynamic linker will put in each GOT slot. */
struct slots {
    ARRAY(struct plt_stub) targets;
    struct map by_address;
};

static void read_relocations(struct slots *slots, const struct elf_file *elf,
                             const struct elf_section *section)
{
    const struct bytes symbols = elf_linked_contents(elf, section);
    const struct bytes names =
        symbols.size ? elf_linked_contents(elf, &elf->sections.items[section->link]) : symbols;
    const uint32_t irelative = elf->machine == EM_X86_64 ? R_X86_64_IRELATIVE : R_AARCH64_IRELATIVE;
    Elf64_Rela relocation;
    for (size_t i = 0; bytes_item(section->contents, i, &relocation, sizeof relocation); i++) {
        struct plt_stub target = {0};
        Elf64_Sym symbol;
        if (ELF64_R_TYPE(relocation.r_info) == irelative)
            target.resolver = (uint64_t)relocation.r_addend;
        else if (ELF64_R_SYM(relocation.r_info) &&
                 bytes_item(symbols, ELF64_R_SYM(relocation.r_info), &symbol, sizeof symbol))
            target.import = string_at(names, symbol.st_name);
        const uint32_t fresh = (uint32_t)slots->targets.count;
        if ((target.import || target.resolver) &&
            map_intern(&slots->by_address, relocation.r_offset, 0, fresh) == fresh)
            array_push(&slots->targets, target);
    }
}

static void add_stub(struct plt_stubs *stubs, const struct slots *slots, uint64_t slot,
                     uint64_t address, uint64_t size)
{
    const uint32_t target = map_get(&slots->by_address, slot, 0);
    if (target >= slots->targets.count)
        return;
    struct plt_stub stub = slots->targets.items[target];
    stub.address = address;
    stub.size = size;
    array_push(&stubs->list, stub);
}

static bool skip_code(struct cursor *in, const char *code)
{
    const size_t size = strlen(code);
    return cursor_left(in) >= size && memcmp(in->next, code, size) == 0 && cursor_take(in, size);
}

/* [endbr64] [mov $index, %r11d] [bnd] jmp *slot(%rip), then a 2-byte nop if the stub is short. */
static void decode_x86_64(struct plt_stubs *stubs, const struct slots *slots,
                          const struct elf_section *section)
{
    enum { SHORT_STUB = 8, LONG_STUB = 16 };
    const struct bytes code = section->contents;
    for (size_t offset = 0, size; offset < code.size; offset += size) {
        struct cursor in = cursor_over(code.data + offset, code.size - offset);
        size = LONG_STUB;
        const bool marked = skip_code(&in, "\xf3\x0f\x1e\xfa");
        if (skip_code(&in, "\x41\xbb"))
            cursor_take(&in, 4);
        skip_code(&in, "\xf2");
        if (!skip_code(&in, "\xff\x25"))
            continue;
        const int32_t displacement = (int32_t)cursor_uint(&in, 4);
        const uint64_t after = section->address + (uint64_t)(in.next - code.data);
        if (!marked && (skip_code(&in, "\x66\x90") || skip_code(&in, "\x90")))
            size = SHORT_STUB;
        add_stub(stubs, slots, after + (uint64_t)displacement, section->address + offset, size);
    }
}

/* [bti c] adrp x16, page; ldr x17, [x16, offset]; add x16, x16, offset; [autia1716] br x17 */
static void decode_aarch64(struct plt_stubs *stubs, const struct slots *slots,
                           const struct elf_section *section)
{
    const uint32_t bti_c = 0xd503245f, br_x17 = 0xd61f0220;
    const uint32_t adrp_x16 = 0x90000010, adrp_mask = 0x9f00001f;
    const uint32_t ldr_x17 = 0xf9400211, ldr_mask = 0xffc003ff;
    uint32_t previous = 0, word;
    uint64_t start = 0, slot = 0;
    for (size_t i = 0; bytes_item(section->contents, i, &word, sizeof word); i++) {
        const uint64_t address = section->address + i * sizeof word;
        if ((word & adrp_mask) == adrp_x16) {
            const uint64_t pages = (word >> 5 & 0x7ffff) << 2 | (word >> 29 & 3), sign = 1 << 20;
            slot = ((address >> 12) + (pages ^ sign) - sign) << 12;
            start = previous == bti_c ? address - sizeof word : address;
        } else if ((word & ldr_mask) == ldr_x17) {
            slot += (word >> 10 & 0xfff) * sizeof(uint64_t);
        } else if (word == br_x17) {
            add_stub(stubs, slots, slot, start, address + sizeof word - start);
            slot = 0;
        }
        previous = word;
    }
}

struct plt_stubs find_plt_stubs(const struct elf_file *elf)
{
    static const char *const relocation_sections[] = {".rela.plt", ".rela.iplt", ".rela.dyn"};
    static const char *const stub_sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    struct slots slots = {0};
    for (size_t i = 0; i < COUNT_OF(relocation_sections); i++) {
        const struct elf_section *section = elf_section_named(elf, relocation_sections[i]);
        if (section)
            read_relocations(&slots, elf, section);
    }
    struct plt_stubs stubs = {0};
    for (size_t i = 0; i < COUNT_OF(stub_sections); i++) {
        const struct elf_section *section = elf_section_named(elf, stub_sections[i]);
        if (section && elf->machine == EM_X86_64)
            decode_x86_64(&stubs, &slots, section);
        else if (section && elf->machine == EM_AARCH64)
            decode_aarch64(&stubs, &slots, section);
    }
    array_free(&slots.targets);
    map_free(&slots.by_address);
    return stubs;
}
