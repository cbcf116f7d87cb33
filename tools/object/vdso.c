#include "object/vdso.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

/* The mapping gives the size: no header says whether the section table is in memory. */
struct bytes own_vdso(void)
{
    const uintptr_t start = getauxval(AT_SYSINFO_EHDR);
    struct bytes image = {0};
    FILE *mappings = start ? fopen("/proc/self/maps", "re") : NULL;
    if (!mappings)
        return image;
    char *line = NULL;
    size_t capacity = 0;
    while (!image.size && getline(&line, &capacity, mappings) > 0) {
        char *rest;
        if (strtoull(line, &rest, 16) != start || *rest != '-')
            continue;
        const uintptr_t end = strtoull(rest + 1, &rest, 16);
        if (rest[0] == ' ' && rest[1] == 'r')
            image = (struct bytes){(const uint8_t *)start, end - start};
    }
    free(line);
    (void)fclose(mappings);
    return image;
}
