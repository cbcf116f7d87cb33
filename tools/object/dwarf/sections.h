/* sections.h: one file's debug sections, each decompressed when first needed, and the limit on how
 * much work they may cause. */
#pragma once
#include "base/cursor.h"
#include "object/elf_file.h"

enum debug_section {
    DEBUG_INFO,
    DEBUG_ABBREV,
    DEBUG_STR,
    DEBUG_LINE,
    DEBUG_LINE_STR,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_ADDR,
    DEBUG_STR_OFFSETS,
    DEBUG_CU_INDEX,
    DEBUG_SECTIONS,
};

/* Real debug information inflates to a few times its whole file at most. */
enum { MAX_INFLATION = 32 };

struct debug_sections {
    const struct elf_file *elf;
    struct error *problem; /* Keeps the first thing that went wrong. */
    bool is_split;         /* Of a .dwo or .dwp file, where the names end in .dwo. */
    /* Units can share tables, so a small corrupt file could ask for the same bytes without end.
     * Each step of reading spends from a budget that grows with the sections loaded. */
    uint64_t budget;
    struct loaded_section {
        bool loaded;
        struct bytes contents;
        uint8_t *inflated;
    } loaded[DEBUG_SECTIONS];
};

bool elf_has_debug_info(const struct elf_file *elf);

/* Empty if it is absent or unreadable. */
struct bytes debug_section(struct debug_sections *sections, enum debug_section which);

/* Sections that are parts of those in `whole`, and are paid for from its budget. */
struct debug_sections debug_sections_within(struct debug_sections *whole,
                                            const struct bytes parts[DEBUG_SECTIONS]);

/* From the offset to the section's end; already overrun if the offset lies outside. */
struct cursor debug_cursor(struct debug_sections *sections, enum debug_section which,
                           uint64_t offset);

/* These note a problem, unless there is one already, and return false. */
bool debug_problem(struct debug_sections *sections, const char *message);
bool debug_corrupt(struct debug_sections *sections, enum debug_section which, uint64_t offset);

/* False, with a problem noted, once the budget has run out. */
bool debug_spend(struct debug_sections *sections, uint64_t steps);

void debug_sections_free(struct debug_sections *sections);
