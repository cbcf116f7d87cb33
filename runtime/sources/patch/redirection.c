#include "sources/patch/redirection.h"

static struct redirection *first;

void redirection_request(struct redirection *redirection)
{
    redirection->next = first;
    first = redirection;
}

struct redirection *redirections_first(void)
{
    return first;
}
