#include "sources/patch/register_calls.h"

void register_call_add(struct register_calls *calls, struct register_call wanted,
                       struct imported *import)
{
    struct survey *survey = calls->survey;
    struct register_call *known = register_call_at(calls, wanted.at);
    struct register_call *call = known ? known : arena_take(&survey->arena, sizeof *call);
    struct register_target **last = known ? &known->targets : &wanted.targets;
    for (; *last; last = &(*last)->next)
        if ((*last)->import == import)
            return;
    *last = call ? arena_take(&survey->arena, sizeof **last) : NULL;
    survey->out_of_memory |= !*last;
    if (!*last)
        return;
    (*last)->import = import;
    calls->target_count++;
    if (known)
        return;
    *call = wanted;
    call->next = calls->first;
    calls->first = call;
    index_put(&calls->by_address, &survey->arena, (struct index_key){call->at, 0, 0},
              (uintptr_t)call);
}
