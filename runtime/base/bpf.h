/* bpf.h: runs seccomp filters, which are programs in a part of classic BPF. */
#pragma once
#include "arch/arch.h"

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
/* Whether it allows the call, or only makes it fail. */
bool bpf_spares(const struct bpf_program *program, const struct system_request *request);

/* What SECCOMP_MODE_STRICT allows. */
extern const struct bpf_program strict_mode;
