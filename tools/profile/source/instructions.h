/* instructions.h: a function's machine code beside the samples taken in it. */
#pragma once
#include "base/error.h"
#include "profile/profile.h"

struct instruction {
    uint64_t address; /* Link-time, as objdump shows it. */
    uint32_t image;   /* NO_ID in a last row for samples that have no address. */
    uint32_t line;
    const char *file;         /* NULL if unknown. */
    const char *inlined_from; /* The function whose line it is, if another's; else NULL. */
    const char *symbol;       /* The machine function that holds it; NULL if there is none. */
    const char *text;         /* From the disassembler, or else its bytes in hex; may be NULL. */
    uint64_t size;            /* 0 if unknown. */
    struct amount self[PROFILE_EVENTS_MAX];
};

/* Its instructions sum to the function's self time. They include its clones and, if it has hooks,
 * its sampled copies inside other functions. */
struct disassembly {
    uint32_t function; /* NO_ID for a symbol that the profile never saw. */
    const char *name, *symbol;
    ARRAY(struct instruction) instructions;
    struct amount self[PROFILE_EVENTS_MAX];
    const char *problem; /* Why some text is only bytes, or missing; else NULL. */
    struct string_pool strings;
};

/* `name` is as for profile_find_function, or any symbol of the profile's images. After a failure
 * there is nothing to free. */
bool disassembly_make(struct disassembly *result, const struct profile *profile, const char *name,
                      struct error *error);
void disassembly_free(struct disassembly *result);
