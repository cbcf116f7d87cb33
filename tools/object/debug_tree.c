#include "object/debug_tree.h"

#include "base/path.h"
#include "base/string_pool.h"
#include "object/elf_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>

enum { PROC_MAGIC = 0x9fa0, SYSFS_MAGIC = 0x62656572 };

struct debug_tree {
    char *root;
    struct string_pool keys, paths;
    ARRAY(uint32_t) counts; /* Of the files with each key. */
    struct map files;       /* From a key's id and a number below its count to a path's id. */
};

static ARRAY(struct debug_tree) trees;

static void add_key(struct debug_tree *tree, const char *key, const char *path)
{
    const uint32_t id = string_id(&tree->keys, key, strlen(key));
    while (id >= tree->counts.count)
        array_push(&tree->counts, 0);
    map_intern(&tree->files, id, tree->counts.items[id]++,
               string_id(&tree->paths, path, strlen(path)));
}

/* Closes `elf`. */
static void add_elf_file(struct debug_tree *tree, struct elf_file *elf, const char *path)
{
    add_key(tree, last_component(path), path);
    char *build_id = bytes_in_hex(elf->build_id);
    if (*build_id)
        add_key(tree, build_id, path);
    free(build_id);
    elf_close(elf);
}

static void add_file(struct debug_tree *tree, const char *path)
{
    struct elf_file elf;
    struct error ignored;
    if (fnmatch("perf-*.map", last_component(path), 0) == 0)
        add_key(tree, last_component(path), path);
    else if (elf_open(&elf, path, &ignored))
        add_elf_file(tree, &elf, path);
}

/* A running container's root has these below it. Their files are not there to be opened idly. */
static bool is_kernel_interface(const char *directory)
{
    struct statfs system;
    return statfs(directory, &system) == 0 &&
           (system.f_type == PROC_MAGIC || system.f_type == SYSFS_MAGIC);
}

/* Links to files are followed. Links to directories are not, as they can form a loop. */
static void read_tree(struct debug_tree *tree)
{
    ARRAY(char *) directories = {0};
    array_push(&directories, copy_string(tree->root));
    for (size_t next = 0; next < directories.count; next++) {
        char *directory = directories.items[next];
        struct dirent **entries = NULL;
        const int count =
            is_kernel_interface(directory) ? 0 : scandir(directory, &entries, NULL, alphasort);
        for (int i = 0; i < count; i++) {
            const char *name = entries[i]->d_name;
            char *path = format_string("%s/%s", directory, name);
            struct stat status;
            if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
                if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
                    array_push(&directories, copy_string(path));
            } else if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
                add_file(tree, path);
            }
            free(path);
            free(entries[i]);
        }
        free((void *)entries);
        free(directory);
    }
    array_free(&directories);
}

static struct debug_tree *tree_at(const char *root)
{
    for (size_t i = 0; i < trees.count; i++)
        if (strcmp(trees.items[i].root, root) == 0)
            return &trees.items[i];
    array_push(&trees, (struct debug_tree){.root = copy_string(root)});
    struct debug_tree *tree = &trees.items[trees.count - 1];
    read_tree(tree);
    return tree;
}

const char *debug_tree_find(const char *root, const char *key, uint32_t nth)
{
    struct debug_tree *tree = tree_at(root);
    const uint32_t path = map_get(&tree->files, string_id(&tree->keys, key, strlen(key)), nth);
    return path == NO_ID ? NULL : tree->paths.texts.items[path];
}
