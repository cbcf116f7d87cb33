/* symbols.h: the functions that an ELF file names. */
#pragma once
#include <link.h>
#include <stdint.h>

struct function_symbol {
    const char *name; /* Lasts only as long as the call. */
    uintptr_t address;
    uint64_t size;
};

typedef void symbol_visitor(const struct function_symbol *symbol, void *state);

/* From the file of a loaded image, since the loader does not map .symtab. Visits none if the file
 * is not the one that was loaded. A function may be visited twice. */
void symbols_of_image(const struct dl_phdr_info *image, const char *path, symbol_visitor *visit,
                      void *state);

/* A function of the vDSO; 0 if there is none. */
uintptr_t vdso_function(const char *name);
