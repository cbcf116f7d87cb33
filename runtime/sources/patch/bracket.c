#include "sources/patch/bracket.h"

#include "sources/patch/code.h"

static struct bracket **brackets;
static uint32_t count;

void brackets_expect(void)
{
    static struct redirection of_nothing; /* Any request turns patching on. */
    brackets = (struct bracket **)pages_map(BRACKETS_MAX * sizeof(struct bracket *));
    redirection_request(&of_nothing);
}

void bracket_request(struct bracket *bracket)
{
    if (!brackets || count == BRACKETS_MAX)
        return;
    bracket->number = count;
    brackets[count++] = bracket;
    redirection_request(&bracket->request);
}

struct bracket *bracket_at(uint32_t number)
{
    return number < count ? brackets[number] : NULL;
}

void bracket_reached(uint32_t key, uintptr_t return_address, uintptr_t sp, uintptr_t fp)
{
    struct bracket *bracket = brackets[key / BRACKET_PLACES];
    const enum bracket_place place = key % BRACKET_PLACES;
    struct registers caller = {.sp = place == BRACKET_AFTER_CALL ? sp - CODE_CALL_PUSHES : sp,
                               .fp = fp};
    if (place == BRACKET_ENTRY) {
        caller.pc = arch_plain_address(return_address);
        bracket->entered(bracket, &caller);
    } else {
        bracket->left(bracket, &caller);
    }
}
