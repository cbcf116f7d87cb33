/* cprof.c: the profile itself, merged and by name. */
#include "export/formats.h"
#include "profile/files/merged.h"

bool write_cprof(struct output *out, const struct request *request, struct error *error)
{
    (void)error;
    if (request->selection->functions.count < request->profile->functions.count)
        request->warn("A merged profile keeps every function: filter it when you report on it.");
    merged_write(request->profile, out);
    return true;
}
