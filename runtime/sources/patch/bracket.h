/* bracket.h: calls a handler when a function is entered, and another when the call is over.
 *
 * No return address is changed. Each `ret` gets a probe. If the function can also leave by a tail
 * call, so does the instruction after each direct call of it. `left` may thus run twice for a call,
 * or for none; the stack pointer tells which call it means. */
#pragma once
#include "base/system.h"
#include "cprof_format.h"
#include "sources/patch/redirection.h"

enum { BRACKETS_MAX = 4096 };

struct bracket {
    struct redirection request; /* Set its `function` alone. */
    cprof_module_id module;
    /* They may use no vector register. `caller` is as after the return; `left` gets no `pc`. */
    void (*entered)(struct bracket *bracket, const struct registers *caller);
    void (*left)(struct bracket *bracket, const struct registers *caller);
    /* Whenever its image has been patched. `refusal` is NULL, or a clause that says why not. */
    void (*decided)(struct bracket *bracket, const char *refusal);
    /* The rest is the patcher's. */
    const char *refusal;
    bool may_miss_returns; /* Those of calls through a pointer. */
    uint32_t number;
};

/* Before patch_start, if there may ever be any. */
void brackets_expect(void);

/* As redirection_request. */
void bracket_request(struct bracket *bracket);

/* By number; NULL past the last. */
struct bracket *bracket_at(uint32_t number);

/* A probe's key is a bracket's number times BRACKET_PLACES, plus its place. */
enum bracket_place { BRACKET_ENTRY, BRACKET_RETURN, BRACKET_AFTER_CALL, BRACKET_PLACES };

/* What probes call, in bracket.S. It keeps every register, and calls the next. `return_address` and
 * `sp` are what they would be if the probe stood at a `ret`. */
void bracket_probe(void);
void bracket_reached(uint32_t key, uintptr_t return_address, uintptr_t sp, uintptr_t fp);
