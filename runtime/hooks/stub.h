/* stub.h: between the hooks' entry points and the stub. */
#pragma once
#include "base/fork.h"
#include "sources/calls/hook_abi.h"

/* Hidden in a program, which makes each hook a direct call; exported by libcprof.so for cprof-run.
 */
#ifdef HOOKS_EXPORTED
#define HOOK __attribute__((visibility("default")))
#else
#define HOOK __attribute__((weak, visibility("hidden")))
#endif

extern union stub_page {
    struct hook_link link;
    uint8_t bytes[WHOLE_PAGE];
} stub_page __attribute__((visibility("hidden")));

void stub_enter(const struct hook_call *call);
void stub_exit(const struct hook_call *call);
void stub_block(uintptr_t pc);
