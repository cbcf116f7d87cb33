#include "process/identity.h"

#include <sys/utsname.h>

#include "base/descriptors.h"
#include "base/settings.h"
#include "file/output_path.h"
#include "file/store.h"
#include "modules/program.h"

enum { COMMAND_SIZE = 4096 }; /* A longer command is cut. */

static uint64_t run_id;

static void record_command(void)
{
    static char command[COMMAND_SIZE];
    size_t length = file_read_text("/proc/self/cmdline", command, sizeof command);
    if (length == 0) {
        struct text text = text_in(command, sizeof command);
        text_add(&text, program_path());
        length = text.length;
    }
    if (length == 0 || command[length - 1] != '\0')
        length++;
    uint32_t arguments = 0;
    for (size_t i = 0; i < length; i++)
        arguments += command[i] == '\0';
    stored_process->command = store_text(command, length);
    publish(&stored_process->argument_count, stored_process->command ? arguments : 0);
}

void identity_open_profile(bool forked)
{
    if (!forked)
        run_id = settings.run_id ? settings.run_id : random_u64();
    struct file_start start = {.header.run_id = run_id,
                               .process = {.pid = (uint32_t)sys(SYS_getpid),
                                           .parent_pid = (uint32_t)sys(SYS_getppid),
                                           .flags = forked ? CPROF_PROCESS_FORKED : 0,
                                           .machine = ARCH_ELF_MACHINE,
                                           .start_ns = clock_ns(CLOCK_REALTIME)}};
    static struct utsname system;
    sys(SYS_uname, &system);
    const struct output_names names = {first_directory(), system.nodename,
                                       path_name(program_path()), start.process.pid};
    static char path_buffer[PATH_MAX];
    struct text path = text_in(path_buffer, sizeof path_buffer);
    const bool collecting = output_path(settings.output, &names, &path);
    store_open(&path, !collecting, &start);
    run_id = start.header.run_id;

    stored_process->host = store_string(system.nodename);
    stored_process->directory = store_string(first_directory());
    record_command();
}
