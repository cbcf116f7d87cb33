#include "run/obstacles.h"

#include "base/cursor.h"
#include "object/elf_file.h"
#include "run/program.h"
#include <elf.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { SCRIPT_NESTING_MAX = 5 }; /* The kernel's limit. */

#ifdef __GLIBC__
static const char own_libc[] = "glibc";
#else
static const char own_libc[] = "musl";
#endif

static const char *libc_of(const struct elf_file *program)
{
    if (program->interpreter && strstr(program->interpreter, "ld-musl"))
        return "musl";
    if (program->interpreter && strstr(program->interpreter, "ld-linux"))
        return "glibc";
    return own_libc;
}

/* The loader, run by name, has no interpreter either; unlike a static program it has a soname. */
static bool is_static(const struct elf_file *program)
{
    struct cursor in = cursor_over(program->dynamic.data, program->dynamic.size);
    while (cursor_left(&in)) {
        if (cursor_uint(&in, sizeof(Elf64_Sxword)) == DT_SONAME)
            return false;
        cursor_take(&in, sizeof(Elf64_Xword));
    }
    return !program->interpreter;
}

/* How running the file would raise privileges, or NULL. */
static const char *privilege_of(const char *path)
{
    struct stat file;
    struct statvfs mount;
    if (stat(path, &file) != 0 || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1 ||
        (statvfs(path, &mount) == 0 && mount.f_flag & ST_NOSUID))
        return NULL;
    if (file.st_mode & S_ISUID && file.st_uid != getuid())
        return "is setuid";
    if (file.st_mode & S_ISGID && file.st_mode & S_IXGRP && file.st_gid != getgid())
        return "is setgid";
    if (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)
        return "has file capabilities";
    return NULL;
}

static bool check_same_platform(const struct elf_file *program, const struct elf_file *runtime,
                                const char *name, struct error *error)
{
    if (program->machine != runtime->machine || !program->supported)
        return fail(error,
                    "%s is built for another architecture (%s%s) than this cprof (%s); use a cprof "
                    "built with the program's compiler",
                    name, elf_machine_name(program->machine),
                    program->supported ? "" : ", 32-bit or big-endian",
                    elf_machine_name(runtime->machine));
    if (strcmp(libc_of(program), own_libc) != 0)
        return fail(error,
                    "%s uses %s, and this cprof %s; use a cprof built with the program's compiler",
                    name, libc_of(program), own_libc);
    return true;
}

static enum obstacle find_in_elf(const char *path, const char *name, const char *library,
                                 struct error *error)
{
    struct elf_file program, runtime;
    if (!elf_open(&runtime, library, error))
        return OBSTACLE_BLOCKS;
    enum obstacle obstacle = OBSTACLE_NONE;
    if (elf_open(&program, path, error)) {
        bool has_runtime = elf_has_note(&program, "cprof");
        if (!check_same_platform(&program, &runtime, name, error)) {
            obstacle = has_runtime ? OBSTACLE_NO_PRELOAD : OBSTACLE_BLOCKS;
        } else if (is_static(&program) && !has_runtime) {
            fail(error,
                 "%s is statically linked, so nothing can be loaded into it; link it again with "
                 "-lcprof, or without -static",
                 name);
            obstacle = OBSTACLE_BLOCKS;
        }
        elf_close(&program);
    }
    elf_close(&runtime);
    return obstacle;
}

enum obstacle find_obstacle(const char *path, const char *library, struct error *error)
{
    char *binary = copy_string(path);
    bool runnable = access(binary, X_OK) == 0, is_script = false;
    for (int depth = 0; runnable && depth < SCRIPT_NESTING_MAX; depth++) {
        char *interpreter = script_interpreter(binary);
        if (!interpreter)
            break;
        free(binary);
        binary = interpreter;
        is_script = true;
        runnable = access(binary, X_OK) == 0;
    }
    char *name =
        is_script ? format_string("%s, the interpreter of %s,", binary, path) : copy_string(path);
    struct stat file;
    enum obstacle obstacle = OBSTACLE_NONE;
    if (runnable && stat(binary, &file) == 0 && S_ISREG(file.st_mode)) {
        const char *privilege = privilege_of(binary);
        if (privilege)
            fail(error,
                 "%s %s, so it ignores LD_PRELOAD and cprof's settings; profile an ordinary copy "
                 "of it",
                 name, privilege);
        obstacle = privilege ? OBSTACLE_BLOCKS : find_in_elf(binary, name, library, error);
    }
    free(name);
    free(binary);
    return obstacle;
}
