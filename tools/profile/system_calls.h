/* system_calls.h: the names of the system calls that threads wait in. */
#pragma once
#include <stdint.h>

/* `machine` is ELF's e_machine. NULL for a call that seldom waits. */
const char *system_call_name(uint32_t machine, uint64_t number);
