#include "object/file_search.h"

#include "base/path.h"
#include "object/debug_tree.h"
#include "object/debuginfod.h"

#include <string.h>

void search_path(struct file_search *search, char *path)
{
    struct elf_file candidate;
    struct error ignored;
    if (!path || search->match == MATCH_PERFECT || !elf_open(&candidate, path, &ignored)) {
        free(path);
        return;
    }
    const enum match match = search->judge(&candidate, &search->wanted);
    if (match == MATCH_OTHER_BUILD && !search->mismatch.message[0])
        fail(&search->mismatch, "%s", path);
    if (match < MATCH_PARTIAL || match <= search->match) {
        elf_close(&candidate);
        free(path);
        return;
    }
    elf_close(&search->found);
    free(search->found_path);
    search->found = candidate;
    search->found_path = path;
    search->match = match;
}

void search_build_id_links(struct file_search *search, const char *suffix)
{
    const char *id = search->wanted.build_id;
    for (size_t i = 0; i <= search->dirs.count && strlen(id) > 2; i++) {
        const char *root = i < search->dirs.count ? search->dirs.paths[i] : SYSTEM_DEBUG_DIR;
        search_path(search, format_string("%s/.build-id/%.2s/%s%s", root, id, id + 2, suffix));
    }
}

/* Links are relative to where the file really is. */
static char *real_directory(const char *path)
{
    char *real = realpath(path, NULL);
    char *slash = real ? strrchr(real, '/') : NULL;
    if (!slash) {
        free(real);
        return copy_string(".");
    }
    *slash = '\0';
    return real;
}

void search_name(struct file_search *search, const char *name, const char *origin)
{
    char *directory = real_directory(origin);
    for (size_t i = 0; i < search->dirs.count; i++) {
        const char *root = search->dirs.paths[i];
        search_path(search, format_string("%s/%s", root, last_component(name)));
        search_path(search, format_string("%s%s/%s", root, directory, name));
    }
    search_path(search, format_string("%s/%s", directory, name));
    search_path(search, format_string("%s/.debug/%s", directory, name));
    search_path(search, format_string(SYSTEM_DEBUG_DIR "%s/%s", directory, name));
    free(directory);
}

void search_trees(struct file_search *search, const char *key)
{
    for (size_t i = 0; i < search->dirs.count && *key; i++)
        for (uint32_t nth = 0; search->match != MATCH_PERFECT; nth++) {
            const char *path = debug_tree_find(search->dirs.paths[i], key, nth);
            if (!path)
                break;
            search_path(search, copy_string(path));
        }
}

void search_servers(struct file_search *search, const char *kind, struct error *problem)
{
    if (search->match != MATCH_PERFECT)
        search_path(search, debuginfod_find(kind, search->wanted.build_id, NULL, problem));
}
