/* redirection.h: sends every call of a function to a handler, without changing its address. */
#pragma once
#include <stdint.h>

struct redirection {
    uintptr_t function;
    /* Jumped to in the function's place, with the arguments and the return address as they were. */
    void (*handler)(void);
    /* Runs the function itself. It is set before the first call is redirected, and stays NULL if
     * the function cannot be patched. */
    void (*original)(void);
    struct redirection *next;
};

/* Asks for it to be done when the function's image is patched, so it must come before that: before
 * patch_start, for an image that the program starts with. The structure must last for ever. */
void redirection_request(struct redirection *redirection);

struct redirection *redirections_first(void);
