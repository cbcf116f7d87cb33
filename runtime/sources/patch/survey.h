/* survey.h: what an image's code looks like, before any of it is changed. */
#pragma once
#include <link.h>

#include "arch/instruction.h"
#include "base/address_range.h"
#include "base/arena.h"

/* Facts about one byte of code. */
enum mark {
    MARK_TARGET = 1 << 0,   /* Control may arrive here other than from the instruction before. */
    MARK_CALLED = 1 << 1,   /* By a direct call. */
    MARK_SPARE = 1 << 2,    /* It never runs, and may be overwritten. */
    MARK_MOVED = 1 << 3,    /* It lies in a window. */
    MARK_COUNTED = 1 << 4,  /* A function starts here, and its entry counts every call. */
    MARK_SEARCHED = 1 << 5, /* Only during a search for a register's uses. */
};

enum function_flags {
    FUNCTION_PART = 1 << 0,   /* No function after all: a cold part, the PLT or a trampoline. */
    FUNCTION_OPAQUE = 1 << 1, /* It did not decode, or holds data. Nothing in it changes. */
    FUNCTION_HIDDEN_TARGETS = 1 << 2, /* Indirect jumps or exceptions may land anywhere in it. */
    FUNCTION_HIDDEN_LOOP = 1 << 3,    /* Something that is no call may pass its entry. */
    FUNCTION_HIDDEN_EXIT = 1 << 4,    /* It may leave by a jump that is not counted. */
    FUNCTION_RED_ZONE = 1 << 5,       /* It keeps data below the stack pointer. */
    FUNCTION_PLUMBING = 1 << 6, /* The PLT, or the start-up code: it makes no calls of its own. */
    FUNCTION_SWITCHES_TO_NEXT = 1 << 7, /* A jump table leads to the start of `next_described`. */
    FUNCTION_RED_ZONE_KNOWN = 1 << 8,
    FUNCTION_MAY_LOAD_IMPORT = 1 << 9, /* It mentions `import_slots`, other than to call. */
    FUNCTION_RETURNS = 1 << 10,        /* Set only once somebody has asked. */
};

/* The code that one FDE describes. */
struct function {
    uintptr_t start, end;
    uintptr_t entry;                 /* Its first instruction but for a landing pad. */
    uint32_t fde, fde_end;           /* Offsets in .eh_frame. */
    uintptr_t lsda;                  /* As in struct eh_fde. */
    struct function *next_described; /* By the next FDE. A compiler puts a cold part's there. */
    struct function *owner;          /* Of a cold part, if known. */
    unsigned flags;
    /* The rest is filled in as the image is patched. */
    struct window *window; /* At its entry. */
    struct probe *probe;
    struct redirection *redirection;
    uintptr_t body; /* Where it can be run from without passing its probe or redirection. */
};

enum exit_kind {
    EXIT_JUMP,
    EXIT_BRANCH,
    EXIT_GOT_CALL, /* `target` is the word that holds the destination. */
    EXIT_GOT_JUMP,
};

/* A way out of a function other than a direct call or a return, or a jump back to its entry. */
struct exit {
    uintptr_t at, end, target;
    struct function *from;
    enum exit_kind kind;
    /* As above. */
    struct function *to;
    bool loops;          /* To the entry of its own function, which must not count it. */
    struct probe *probe; /* That counts it. */
};

struct survey {
    const struct dl_phdr_info *image;
    struct address_range extent;
    struct address_range import_slots; /* See `loaded_slots` in imported.h. */
    uintptr_t start, end;              /* From the first executable segment to the last. */
    struct arena arena;
    uint8_t *marks;
    uint64_t *calls;            /* A bit for the return address of each direct call. */
    struct function *functions; /* By address, as are the exits. */
    struct exit *exits;
    size_t function_count, exit_count, exit_capacity;
    size_t described_size;
    bool out_of_memory;
};

/* With only its bounds and its entry. */
struct function function_between(uintptr_t start, uintptr_t end);

/* From its first loaded byte to its last. */
struct address_range image_extent(const struct dl_phdr_info *image);

/* The function that holds the address, or NULL. */
struct function *survey_function_at(const struct survey *survey, uintptr_t address);

/* How many bytes from the address on lie in a segment that has all these PF_ flags. */
size_t survey_bytes_at(const struct survey *survey, uintptr_t address, unsigned flags);

static inline bool survey_holds(const struct survey *survey, uintptr_t address)
{
    return address - survey->start < survey->end - survey->start;
}

static inline bool survey_marked(const struct survey *survey, uintptr_t address, unsigned marks)
{
    return survey_holds(survey, address) && survey->marks[address - survey->start] & marks;
}

static inline void survey_mark(const struct survey *survey, uintptr_t address, unsigned marks)
{
    if (survey_holds(survey, address))
        survey->marks[address - survey->start] |= (uint8_t)marks;
}

static inline bool function_holds(const struct function *function, uintptr_t address)
{
    return function && address - function->start < function->end - function->start;
}

static inline bool function_starts_at(const struct function *function, uintptr_t address)
{
    return function && (address == function->start || address == function->entry);
}

/* A set of offsets from the survey's start, as bits. */

static inline bool calls_have(const uint64_t *calls, size_t offset)
{
    return calls[offset / 64] >> offset % 64 & 1;
}

static inline void calls_add(uint64_t *calls, size_t offset)
{
    calls[offset / 64] |= UINT64_C(1) << offset % 64;
}

static inline void calls_remove(uint64_t *calls, size_t offset)
{
    calls[offset / 64] &= ~(UINT64_C(1) << offset % 64);
}

/* For an instruction that must end by `end`, up to which the bytes are known to be readable. */
static inline bool decode_at(uintptr_t address, uintptr_t end, struct instruction *instruction)
{
    /* The decoder is faster with bytes to spare, and the rest of the page is readable too. */
    const size_t readable = ((end - 1) | (SMALLEST_PAGE - 1)) + 1 - address;
    return address < end &&
           instruction_decode((const uint8_t *)address, readable, address, instruction) &&
           instruction->length <= end - address;
}
