#include "run/program.h"

#include "base/memory.h"
#include "object/elf_file.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As much of a file as the kernel reads to decide how to run it. */
struct file_start {
    char text[257];
    size_t size;
};

static bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static struct file_start read_start(const char *path)
{
    struct file_start start = {0};
    int fd = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        ssize_t size = read(fd, start.text, sizeof start.text - 1);
        start.size = size > 0 ? (size_t)size : 0;
        close(fd);
    }
    return start;
}

char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return copy_string(name);
    const char *search = getenv("PATH");
    char *folders = copy_string(search ? search : "/usr/local/bin:/usr/bin:/bin");
    char *found = NULL;
    bool executable = false;
    for (char *rest = folders; rest && !executable;) {
        const char *folder = strsep(&rest, ":");
        char *path = format_string("%s/%s", *folder ? folder : ".", name);
        bool exists = is_regular_file(path);
        executable = exists && access(path, X_OK) == 0;
        /* Failing an executable, keep the first file: "Permission denied" tells more. */
        if (executable || (exists && !found)) {
            free(found);
            found = path;
        } else {
            free(path);
        }
    }
    free(folders);
    return found;
}

char *script_interpreter(const char *path)
{
    struct file_start start = read_start(path);
    if (strncmp(start.text, "#!", 2) != 0)
        return NULL;
    start.text[strcspn(start.text, "\n")] = '\0';
    char *rest = NULL;
    const char *interpreter = strtok_r(start.text + 2, " \t", &rest);
    if (!interpreter)
        return NULL;
    const char *slash = strrchr(interpreter, '/');
    if (slash && strcmp(slash, "/env") == 0 && is_regular_file(interpreter)) {
        const char *word = strtok_r(NULL, " \t", &rest);
        if (word && strcmp(word, "-S") == 0)
            word = strtok_r(NULL, " \t", &rest);
        char *program = word ? find_program(word) : NULL;
        if (program)
            return program;
    }
    return copy_string(interpreter);
}

/* A text file without #! is a shell script. */
static void execute_as_script(const char *path, char **command)
{
    struct file_start start = read_start(path);
    size_t line_end = strcspn(start.text, "\n");
    bool is_binary = line_end < start.size && !start.text[line_end];
    if (is_binary || elf_has_magic((const uint8_t *)start.text, start.size))
        return;
    ARRAY(char *) words = {0};
    char shell[] = "/bin/sh", end_of_options[] = "--";
    array_push(&words, shell);
    array_push(&words, end_of_options);
    array_push(&words, (char *)path);
    do
        array_push(&words, *++command);
    while (*command);
    execv(shell, words.items);
    array_free(&words);
}

/* The kernel says "No such file" also when what is missing is the file's interpreter. */
static void explain_missing_interpreter(const char *path, struct error *error)
{
    char *interpreter = script_interpreter(path);
    struct elf_file elf;
    struct error unused;
    if (interpreter && strchr(interpreter, '\r')) {
        fail(error, "%s: its #! line ends in a carriage return; save it with Unix line endings",
             path);
    } else if (interpreter) {
        fail(error, "%s: cannot find its interpreter, %s", path, interpreter);
    } else if (elf_open(&elf, path, &unused)) {
        if (elf.interpreter)
            fail(error, "%s: cannot find its dynamic loader, %s", path, elf.interpreter);
        elf_close(&elf);
    }
    free(interpreter);
}

int execute(const char *path, char **command, struct error *error)
{
    execv(path, command);
    int cause = errno;
    struct stat status;
    if (cause == ENOEXEC)
        execute_as_script(path, command);
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        cause = EISDIR;
    fail(error, "%s: %s", path, strerror(cause));
    if (cause == ENOENT)
        explain_missing_interpreter(path, error);
    return cause == ENOENT || cause == ENOTDIR ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE;
}
