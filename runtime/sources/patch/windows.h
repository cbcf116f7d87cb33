/* windows.h: finds room for a jump.
 *
 * A window is a run of whole instructions that is moved to a stub, and replaced by a jump there.
 * Nothing may branch into it past its first byte. One that is too small for a long jump gets a
 * short one, to a "hop": a long jump in spare bytes nearby. */
#pragma once
#include "sources/patch/survey.h"

struct window {
    uintptr_t start, end;
    uintptr_t jump;    /* Where the long jump goes: `start`, or the hop. */
    bool ends_in_call; /* Then a call stands in its place, and it cannot be run from elsewhere. */
    struct function *function;
    uintptr_t stub;
    struct window *next;
};

struct windows {
    struct survey *survey;
    struct window *first;
    size_t count;
    bool has_entries; /* The functions have had their windows. */
};

/* Gives as many functions as it can a `window` at their entry: all, or those to be redirected. */
void windows_at_entries(struct windows *windows, bool all);

bool windows_at_plt_entry(struct windows *windows, struct function *entry);

/* Sees to it that an instruction lies in a window. It is a jump, a branch or a return. */
bool windows_cover(struct windows *windows, struct function *function, uintptr_t instruction);

/* A window from `start` that ends in a call. */
bool windows_cover_up_to_call(struct windows *windows, struct function *function, uintptr_t start);

/* For a return too close behind a window to have its own: makes it part of that one. */
bool windows_extend_to_return(struct windows *windows, const struct function *function,
                              uintptr_t at, uintptr_t end);
