#include "object/disassembler.h"

#include "base/subprocess.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The two programs space their columns differently; this is one space, or up to the operands. */
static const char *tidy_text(struct string_pool *texts, const char *raw)
{
    enum { MNEMONIC_WIDTH = 7 };
    char *text = allocate(strlen(raw) + MNEMONIC_WIDTH + 1, 1);
    size_t size = 0;
    for (bool after_space = false; *raw; raw++) {
        if (!isspace((unsigned char)*raw)) {
            for (; after_space && size; after_space = size < MNEMONIC_WIDTH)
                text[size++] = ' ';
            text[size++] = *raw;
        }
        after_space = isspace((unsigned char)*raw);
    }
    const char *kept = string_intern(texts, text);
    free(text);
    return kept;
}

/* An instruction's line is its address in hex, a colon, spaces, a tab and its text. */
static void read_listing(struct listing *listing, FILE *output)
{
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, output) > 0) {
        char *rest;
        const uint64_t address = strtoull(line, &rest, 16);
        if (rest > line && *rest == ':' && rest[1 + strspn(rest + 1, " ")] == '\t')
            array_push(&listing->instructions,
                       (struct listed_instruction){address, tidy_text(listing->texts, rest + 1)});
    }
    free(line);
}

bool list_instructions(struct listing *listing, const struct object *object, uint64_t start,
                       uint64_t end, struct error *error)
{
    static const char *const programs[] = {"objdump", "llvm-objdump"};
    const char *path = object_path(object);
    if (!object_elf(object)->mapped)
        return fail(error, "%s is not a file that objdump could read", path);
    /* A leading - or @ would make the path an option. */
    char *operand = format_string("%s%s", path[0] == '/' ? "" : "./", path);
    char *from = format_string("--start-address=0x%" PRIx64, start);
    char *to = format_string("--stop-address=0x%" PRIx64, end);

    const size_t count_before = listing->instructions.count;
    fail(error, "neither objdump nor llvm-objdump is on the PATH; install binutils or llvm");
    for (size_t i = 0; i < COUNT_OF(programs) && listing->instructions.count == count_before; i++) {
        const char *const arguments[] = {
            programs[i], "-d", "-z",    "--no-show-raw-insn",
            from,        to,   operand, listing->demangled ? "-C" : NULL,
            NULL};
        struct subprocess child;
        if (!subprocess_start(&child, arguments, ERRORS_DISCARDED)) {
            if (errno != ENOENT)
                fail(error, "%s could not be run: %s", programs[i], strerror(errno));
            continue;
        }
        read_listing(listing, child.output);
        subprocess_finish(&child);
        fail(error, "%s listed nothing for %s, which is for %s", programs[i], path,
             elf_machine_name(object_elf(object)->machine));
    }
    free(operand);
    free(from);
    free(to);
    return listing->instructions.count > count_before;
}
