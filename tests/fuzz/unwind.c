/* The runtime's unwinder, on an image whose code and tables are the input, as is the stack. */
#include "fuzz/fuzz.h"

#include <string.h>

#include "base/pages.h"
#include "modules/modules.h"
#include "unwind/unwind.h"

enum { STACK_WORDS = 64, MOST_MAPPINGS = 8, HEADERS = 2, IMAGE_SIZE = 4 * SMALLEST_PAGE };

struct input {
    uint8_t has_header, is_lasting, is_interrupted, knows_stack;
    uint16_t pc, fp;
    uint16_t stack[STACK_WORDS];
};

static struct {
    _Alignas(SMALLEST_PAGE) Elf64_Ehdr elf;
    Elf64_Phdr headers[HEADERS];
    uint8_t contents[IMAGE_SIZE - sizeof(Elf64_Ehdr) - HEADERS * sizeof(Elf64_Phdr)];
} library;

static _Alignas(SMALLEST_PAGE) uintptr_t stack[SMALLEST_PAGE / sizeof(uintptr_t)];
static struct input input;
static struct cprof_module its_facts;
static void *mappings[MOST_MAPPINGS];
static size_t mapping_count;

uint32_t modules_generation;

cprof_module_id module_known_at(uintptr_t address)
{
    return address >= its_facts.start && address < its_facts.end;
}

cprof_module_id module_at(uintptr_t address)
{
    return module_known_at(address);
}

const struct cprof_module *module_facts(cprof_module_id id)
{
    REQUIRE(id == 1);
    return &its_facts;
}

bool module_is_runtime_code(cprof_module_id id, uintptr_t address)
{
    (void)id, (void)address;
    return false;
}

bool module_is_lasting(cprof_module_id id)
{
    return id && input.is_lasting % 2;
}

long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    return arch_syscall(number, a, b, c, d, e, f);
}

void *pages_map(size_t size)
{
    return mapping_count < MOST_MAPPINGS ? mappings[mapping_count++] = calloc(1, size) : NULL;
}

void *pages_map_for_cache(size_t size)
{
    REQUIRE(size);
    return NULL;
}

void pages_unmap(void *pages, size_t size)
{
    REQUIRE(pages && size);
}

bool address_readable(uintptr_t address)
{
    return address - (uintptr_t)&library < sizeof library ||
           address - (uintptr_t)stack < sizeof stack;
}

/* Included, so that each input can start without the last one's tables. */
#include "unwind/tables.c" /* NOLINT(bugprone-suspicious-include) */

/* The low bit chooses between the image and the stack. */
static uintptr_t address_from(uint16_t code)
{
    return code % 2 ? (uintptr_t)&library + code / 2 % sizeof library
                    : (uintptr_t)&stack[code / 2 % COUNT_OF(stack)];
}

static void load_image(const uint8_t *contents, size_t size)
{
    const size_t start = sizeof library - sizeof library.contents;
    size = size < sizeof library.contents ? size : sizeof library.contents;
    memset(&library, 0, sizeof library);
    memcpy(library.contents, contents, size);
    memcpy(library.elf.e_ident, ELFMAG, SELFMAG);
    library.elf.e_phoff = sizeof library.elf;
    library.elf.e_phnum = 1 + input.has_header % 2;
    library.headers[0] =
        (Elf64_Phdr){.p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_filesz = start + size};
    library.headers[1] =
        (Elf64_Phdr){.p_type = PT_GNU_EH_FRAME, .p_vaddr = start, .p_filesz = size};
    its_facts.start = its_facts.bias = (uintptr_t)&library;
    its_facts.end = its_facts.start + sizeof library;
    blocks[0] = NULL;
    modules_generation++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < sizeof input)
        return 0;
    memcpy(&input, data, sizeof input);
    load_image(data + sizeof input, size - sizeof input);
    const struct address_range own = {(uintptr_t)stack, (uintptr_t)stack + sizeof stack};
    uintptr_t *top = stack + COUNT_OF(stack) - STACK_WORDS;
    for (size_t i = 0; i < STACK_WORDS; i++)
        top[i] = address_from(input.stack[i]);

    const struct registers at = {
        .pc = address_from(input.pc), .sp = (uintptr_t)top, .fp = address_from(input.fp)};
    struct unwind_cursor cursor;
    struct unwind_frame frame;
    unwind_from_call(&cursor, &at, input.knows_stack % 2 ? own : (struct address_range){0, 0});
    cursor.is_interrupted = input.is_interrupted % 2;
    /* Each step reads a return address from further up, or is one of a few jumps. */
    for (size_t steps = 0; unwind_step(&cursor, &frame) == UNWIND_STEPPED; steps++)
        REQUIRE(steps < UINT8_MAX * (sizeof stack + sizeof library));
    while (mapping_count)
        free(mappings[--mapping_count]);
    return 0;
}
