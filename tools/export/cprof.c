/* cprof.c: the profile itself, merged and by name. */
#include "export/formats.h"
#include "profile/merged.h"

bool write_cprof(struct output *out, const struct request *request, struct error *error)
{
    (void)error;
    merged_write(request->profile, out);
    return true;
}
