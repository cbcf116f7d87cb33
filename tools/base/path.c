#include "base/path.h"

#include <string.h>

const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t shared_path_suffix(const char *first, const char *second)
{
    const size_t first_length = strlen(first), second_length = strlen(second);
    size_t shared = 0;
    while (shared < first_length && shared < second_length &&
           first[first_length - 1 - shared] == second[second_length - 1 - shared])
        shared++;
    return shared;
}
