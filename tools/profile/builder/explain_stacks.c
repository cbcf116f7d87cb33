/* explain_stacks.c: says how many stacks could not be followed to their end. */
#include "base/number_text.h"
#include "profile/builder/builder_state.h"

#include <string.h>

void explain_stacks(struct profile *profile)
{
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *root = &profile->functions.items[id];
        if (root->has_symbol || strcmp(root->symbol, INCOMPLETE_STACKS) != 0)
            continue;
        const struct event *worst = NULL;
        double most = 0;
        for (size_t i = 0; i < profile->events.count; i++) {
            const struct event *event = &profile->events.items[i];
            const double percent =
                event_percent(event, profile_amount(profile, root->total, i).value);
            worst = percent > most ? event : worst;
            most = percent > most ? percent : most;
        }
        if (worst)
            profile_note(profile, "incomplete-stacks",
                         "%s of %s is on stacks that could not be followed to their end. They hang "
                         "from " INCOMPLETE_STACKS ", and their outer functions' totals lack them. "
                         "Generated code needs frame pointers, and assembly needs unwind tables.",
                         percent_text(most / 100).text, worst->name);
    }
}
