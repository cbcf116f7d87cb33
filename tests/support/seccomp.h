/* seccomp.h: the kernel's interface, written out because not every C library comes with it. */
#pragma once
#include <stdint.h>

enum { LOAD_WORD = 0x20, AND = 0x54, JUMP_IF_EQUAL = 0x15, RETURN = 0x06 };
enum { NUMBER_OFFSET = 0, ARCHITECTURE_OFFSET = 4, ARGUMENTS_OFFSET = 16 };
enum { STRICT_MODE = 1, FILTER_MODE = 2 };    /* For prctl. */
enum { SET_FILTER = 1, FOR_ALL_THREADS = 1 }; /* For seccomp. */
enum { ALLOW = 0x7fff0000, FAIL_WITH = 0x50000 };
#define KILL_PROCESS 0x80000000U

struct filter_step {
    uint16_t code;
    uint8_t skip_if_true, skip_if_false;
    uint32_t operand;
};

struct filter_program {
    unsigned short length;
    const struct filter_step *steps;
};
