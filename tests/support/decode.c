/* decode: compares the runtime's decoder, which it is linked with, with `objdump -d -w` on the
 * standard input. Prints the lines on which they differ, then "AGREED DIFFERED". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FOR_aarch64
#include "../../runtime/arch/aarch64/quick_decode.h"
#else
#include "../../runtime/arch/x86_64/quick_decode.h"
#endif
#include "quick_agreement.h"

static struct quick_tables quick_tables;

struct line {
    uint64_t address;
    uint8_t bytes[64];
    size_t size;
    const char *text;
};

/* "  401000:\t48 89 e5 \tmov %rsp,%rbp". aarch64's bytes are written as one word. */
static bool parse(char *text, struct line *line)
{
    char *next;
    *line = (struct line){.address = strtoull(text, &next, 16)};
    char *words = strncmp(next, ":\t", 2) ? NULL : strchr(next + 2, '\t');
    if (!words)
        return false;
    line->text = words + 1;
    for (next += 2; next < words && *next != ' '; next++) {
        const char *digits = next;
        const uint64_t value = strtoull(digits, &next, 16);
        for (long i = 0; i < (next - digits) / 2; i++)
            line->bytes[line->size++] = (uint8_t)(value >> 8 * i);
    }
    return true;
}

/* objdump writes "ADDRESS <symbol>" for a branch's target or an operand's, or else "0xADDRESS". */
static bool names_target(const char *text, uint64_t *target)
{
    const char *digits = strstr(text, " <");
    if (!digits)
        return false;
    while (!strchr(" \t", digits[-1]))
        digits--;
    *target = strtoull(digits, NULL, 16);
    return true;
}

static bool agrees(struct line *line)
{
    /* To objdump, fwait is part of the instruction after it. */
    const size_t skipped = line->size > 1 && line->bytes[0] == 0x9b && line->text[0] == 'f' &&
                           !strchr(line->text, '\t');
    const uint8_t *bytes = line->bytes + skipped;
    const size_t size = line->size - skipped;
    struct instruction found, cut;
    if (!instruction_decode(bytes, sizeof line->bytes - 1, line->address + skipped, &found) ||
        found.length != size || instruction_decode(bytes, size - 1, 0, &cut))
        return false;
    if (quick_decode(&quick_tables, bytes, line->address + skipped, &cut) &&
        !quick_decode_agrees(&cut, &found))
        return false;
    quick_learn(&quick_tables, bytes, &found);
    uint64_t target = 0;
    const bool has_target = instruction_is_direct(&found) || found.traits & INSTRUCTION_RELATIVE;
    const bool calls = strstr(line->text, "call ") || !strncmp(line->text, "bl\t", 3) ||
                       !strncmp(line->text, "blr", 3);
    return has_target == names_target(line->text, &target) &&
           (!has_target || target == found.target) && calls == instruction_is_call(&found);
}

int main(void)
{
    unsigned long agreed = 0, differed = 0;
    char *text = NULL;
    for (size_t room = 0; getline(&text, &room, stdin) > 0;) {
        struct line line;
        if (!parse(text, &line) || strstr(line.text, "(bad)"))
            continue;
        if (agrees(&line))
            agreed++;
        else if (differed++ < 20)
            fputs(text, stderr);
    }
    free(text);
    printf("%lu %lu\n", agreed, differed);
    return 0;
}
