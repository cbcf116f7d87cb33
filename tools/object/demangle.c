/* Readable C++ names, from the system's C++ library if there is one. */
#include "object/names.h"

#include "base/memory.h"
#include "base/system_library.h"
#include "object/rust_names.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each back-reference in a symbol can double its text, so 200 bytes can keep __cxa_demangle busy
 * for ever. Symbols with many go to a child process, which a timer ends if it takes too long. */
enum {
    SAFE_REFERENCES = 8,
    SAFE_LENGTH = 256,
    LONGEST_NAME = 1 << 16,
    CHILD_LIMIT_US = 100000,
    MAX_CHILD_DEATHS = 4,
};

typedef char *demangle_function(const char *symbol, char *buffer, size_t *size, int *status);

static struct {
    bool sought, missed;
    demangle_function *call;
    pid_t child;
    int socket, deaths;
} demangler;

static void load_demangler(void)
{
    static const char *const libraries[] = {"libstdc++.so.6", "libc++abi.so.1", "libc++.so.1"};
    demangler.sought = true;
    for (size_t i = 0; i < COUNT_OF(libraries) && !demangler.call; i++)
        demangler.call = (demangle_function *)system_function(libraries[i], "__cxa_demangle");
}

static char *demangle_here(const char *symbol)
{
    int status;
    return demangler.call(symbol, NULL, NULL, &status);
}

static ssize_t receive_name(int socket, char name[static LONGEST_NAME])
{
    ssize_t size;
    do
        size = recv(socket, name, LONGEST_NAME - 1, 0);
    while (size < 0 && errno == EINTR);
    name[size > 0 ? size : 0] = '\0';
    return size;
}

static bool send_name(int socket, const char *name)
{
    return send(socket, name, strlen(name) + 1, MSG_NOSIGNAL) > 0;
}

static _Noreturn void serve(int socket)
{
    static char symbol[LONGEST_NAME];
    /* A pipeline must not wait for this process. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (stream != socket)
            close(stream);
    signal(SIGVTALRM, SIG_DFL);
    const struct itimerval limit = {.it_value.tv_usec = CHILD_LIMIT_US};
    while (receive_name(socket, symbol) > 0 && setitimer(ITIMER_VIRTUAL, &limit, NULL) == 0) {
        char *name = demangle_here(symbol);
        if (!send_name(socket, name && strlen(name) < LONGEST_NAME - 1 ? name : symbol))
            break;
        free(name);
    }
    _exit(0);
}

static bool start_child(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const pid_t child = fork();
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        serve(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    demangler.child = child;
    demangler.socket = ends[0];
    return true;
}

static char *demangle_in_child(const char *symbol)
{
    static char name[LONGEST_NAME];
    if (demangler.deaths >= MAX_CHILD_DEATHS || (!demangler.child && !start_child()))
        return NULL;
    if (send_name(demangler.socket, symbol) && receive_name(demangler.socket, name) > 0)
        return copy_string(name);
    close(demangler.socket);
    waitpid(demangler.child, NULL, 0);
    demangler.child = 0;
    demangler.deaths++;
    return NULL;
}

/* At least the number of substitutions and template parameters: they all end in an underscore. */
static size_t count_references(const char *symbol)
{
    size_t count = 0;
    for (const char *at = symbol; (at = strpbrk(at, "ST")); at++)
        count += at[1 + strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_';
    return count;
}

bool is_mangled_symbol(const char *symbol)
{
    return strncmp(symbol, "_Z", 2) == 0 || is_rust_symbol(symbol);
}

char *demangle(const char *symbol)
{
    const size_t length = strnlen(symbol, LONGEST_NAME);
    if (length >= LONGEST_NAME - 1)
        return copy_string(symbol);
    char *name = is_rust_symbol(symbol) ? demangle_rust(symbol) : NULL;
    if (name || strncmp(symbol, "_Z", 2) != 0)
        return name ? name : copy_string(symbol);
    if (!demangler.sought)
        load_demangler();
    if (!demangler.call)
        demangler.missed = true;
    else if (length <= SAFE_LENGTH && count_references(symbol) <= SAFE_REFERENCES)
        name = demangle_here(symbol);
    else
        name = demangle_in_child(symbol);
    return name ? name : copy_string(symbol);
}

bool demangler_was_missed(void)
{
    return demangler.missed;
}
