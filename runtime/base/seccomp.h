/* seccomp.h: keeps the runtime's system calls within the program's sandbox.
 *
 * A filter may kill the process for a call that it does not allow. So sys() runs a copy of each
 * filter first, and returns -EFILTERED instead of making such a call. A filter may bind only some
 * threads; it is taken to bind all. */
#pragma once
#include "base/system.h"

/* The kernel's struct sock_filter and struct sock_fprog. */
struct bpf_instruction {
    uint16_t code;
    uint8_t skip_if_true, skip_if_false;
    uint32_t operand;
};

struct bpf_program {
    uint16_t length;
    const struct bpf_instruction *instructions;
};

/* The kernel's struct seccomp_data. */
struct system_request {
    int32_t number;
    uint32_t architecture;
    uint64_t pc;
    uint64_t arguments[6];
};

/* A call from the runtime's code. Arguments that are left out are 0. */
#define SYSTEM_REQUEST(call, ...)                                                                  \
    (&(struct system_request){.number = (call), .arguments = {__VA_ARGS__}})

/* Runs the program. One that the kernel would reject allows nothing. */
bool bpf_allows(const struct bpf_program *program, const struct system_request *request);

/* What SECCOMP_MODE_STRICT allows. */
extern const struct bpf_program strict_mode;

/* Never freed. A forked child is bound by it too. */
struct filter {
    struct filter *next;
    bool withdrawn;
    struct bpf_program program;
};

/* Call the first before the kernel gets the program, and the second if the kernel refuses it. */
void filter_obey(struct filter *filter);
void filter_withdraw(struct filter *filter);

/* For a call that cannot go through sys(). */
bool sys_is_allowed(long number, long first_argument);

/* Sets the function that hears of each call that is not made. */
void on_filtered_call(void (*listener)(long number));
