#include "process/inherited_filters.h"

#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/seccomp.h"
#include "base/system.h"
#include "base/text.h"

#define VARIABLE "CPROF_SECCOMP"

/* Few enough that the variable cannot make exec fail. */
enum { MAX_INSTRUCTIONS = 2048, MAX_FILTERS = 16, DIGITS = 2 * sizeof(struct bpf_instruction) };

static void add_program(struct text *text, const struct bpf_program *program)
{
    const uint8_t *bytes = (const uint8_t *)program->instructions;
    for (size_t digit = 0; digit < (size_t)program->length * DIGITS; digit++) {
        const unsigned value = bytes[digit / 2] >> (digit % 2 ? 0 : 4) & 15;
        text_add_span(text, (struct span){&"0123456789abcdef"[value], 1});
    }
    text_add(text, ",");
}

static bool mentions(const struct bpf_program *program, uint32_t number)
{
    for (size_t i = 0; i < program->length; i++)
        if (program->instructions[i].operand == number)
            return true;
    return false;
}

void filters_bequeath(const struct bpf_program *program)
{
    /* One that names the call may allow it for some arguments. */
    if (!bpf_allows(program, SYSTEM_REQUEST(SYS_execve, 0)) && !mentions(program, SYS_execve) &&
        !mentions(program, SYS_execveat))
        return;
    const char *earlier = environment_value(span_of(VARIABLE));
    const size_t size =
        sizeof VARIABLE "=," + (earlier ? strlen(earlier) : 0) + (size_t)program->length * DIGITS;
    size_t count = 0;
    while (environ && environ[count])
        count++;
    /* A new array, since setenv is not safe while other threads read the old one. */
    char **changed = size <= (size_t)MAX_INSTRUCTIONS * DIGITS
                         ? (char **)pages_map((count + 2) * sizeof *changed + size)
                         : NULL;
    if (!changed)
        return;
    struct text entry = text_in((char *)(changed + count + 2), size);
    text_add(&entry, VARIABLE "=");
    text_add(&entry, earlier ? earlier : "");
    add_program(&entry, program);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!earlier || environ[i] != earlier - sizeof VARIABLE)
            changed[kept++] = environ[i];
    changed[kept] = entry.start;
    publish(&environ, changed);
}

size_t filters_room(char *const environment[])
{
    if (!environment || environment == environ || !environment_value(span_of(VARIABLE)))
        return 0;
    size_t count = 0;
    while (environment[count])
        count++;
    return count + 2;
}

char *const *filters_pass_on(char *const environment[], char **room)
{
    /* It goes first, where it hides any older value. */
    room[0] = (char *)((uintptr_t)environment_value(span_of(VARIABLE)) - sizeof VARIABLE);
    size_t count = 0;
    do
        room[count + 1] = environment[count];
    while (environment[count++]);
    return room;
}

static bool parse_bytes(struct span text, uint8_t *bytes)
{
    for (size_t i = 0; i < text.length / 2; i++) {
        uint64_t byte;
        if (!span_number((struct span){text.start + 2 * i, 2}, 16, &byte))
            return false;
        bytes[i] = (uint8_t)byte;
    }
    return true;
}

void filters_inherit(void)
{
    static struct bpf_instruction instructions[MAX_INSTRUCTIONS];
    static struct filter filters[MAX_FILTERS];
    static bool is_done;
    const char *value = getauxval(AT_SECURE) ? NULL : environment_value(span_of(VARIABLE));
    if (!value || __atomic_exchange_n(&is_done, true, __ATOMIC_RELAXED))
        return;
    struct span rest = span_of(value);
    for (size_t count = 0, used = 0; rest.length && count < MAX_FILTERS; count++) {
        const struct span text = span_split(&rest, ',');
        const size_t length = text.length / DIGITS;
        if (!length || text.length % DIGITS || used + length > MAX_INSTRUCTIONS ||
            !parse_bytes(text, (uint8_t *)&instructions[used]))
            return;
        filters[count].program = (struct bpf_program){(uint16_t)length, &instructions[used]};
        filter_obey(&filters[count], true);
        used += length;
    }
}
