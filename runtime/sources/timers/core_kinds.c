#include "sources/timers/core_kinds.h"

#include <fcntl.h>
#include <limits.h>

#include "base/descriptors.h"

/* The kernel's linux_dirent64. */
struct folder_entry {
    uint64_t inode, next_offset;
    uint16_t size;
    uint8_t type;
    char name[];
};

static struct span read_fact(const char *devices, const char *pmu, const char *fact, char *buffer,
                             size_t size)
{
    char path_buffer[PATH_MAX];
    struct text path = text_in(path_buffer, sizeof path_buffer);
    text_add(&path, devices);
    text_add(&path, "/");
    text_add(&path, pmu);
    text_add(&path, fact);
    return span_trim((struct span){buffer, file_read_text(path.start, buffer, size)});
}

static void add_pmu(struct core_kinds *kinds, const char *devices, const char *pmu)
{
    char buffer[32];
    uint64_t type = 0;
    /* Only a PMU of cores has a file of this name. */
    if (kinds->count < CORE_KINDS_MAX &&
        read_fact(devices, pmu, "/cpus", buffer, sizeof buffer).length &&
        span_number(read_fact(devices, pmu, "/type", buffer, sizeof buffer), 10, &type))
        kinds->pmu_types[kinds->count++] = (uint32_t)type;
}

struct search {
    const char *devices;
    struct core_kinds kinds;
};

static long list_pmus(void *argument)
{
    struct search *search = argument;
    _Alignas(struct folder_entry) uint8_t entries[1024] = {0};
    const int folder = file_open(search->devices, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return folder;
    for (long size; (size = sys(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct folder_entry *entry = (const struct folder_entry *)(entries + at);
            add_pmu(&search->kinds, search->devices, entry->name);
            at += entry->size;
        }
    }
    file_close(folder);
    return 0;
}

struct core_kinds core_kinds_find(const char *devices)
{
    struct search search = {.devices = devices};
    with_own_descriptors(list_pmus, &search);
    return search.kinds.count > 1 ? search.kinds : (struct core_kinds){.count = 1};
}
