#include "sources/patch/landing_pads.h"

#include "eh_frame.h"

struct sites {
    struct cursor in;
    uintptr_t base;
    uint8_t encoding;
    bool shares_pads; /* It names a base, as do the pieces of a function that LLVM has split. */
};

/* Offsets: of the code from the function's start, and of its pad, if not 0, from the base. */
struct site {
    uint64_t start, size, pad;
};

static struct sites sites_of(const struct survey *survey, const struct function *function)
{
    if (!function->lsda)
        return (struct sites){.base = function->start};
    const struct eh_section table = {(const uint8_t *)function->lsda,
                                     survey_bytes_at(survey, function->lsda, PF_R), function->lsda};
    struct cursor in = eh_cursor_at(&table, 0);
    struct sites sites = {.base = function->start};
    const uint8_t base_encoding = (uint8_t)cursor_uint(&in, 1);
    sites.shares_pads = base_encoding != EH_OMITTED;
    if (sites.shares_pads)
        sites.base = eh_read_pointer(&table, &in, base_encoding);
    if (cursor_uint(&in, 1) != EH_OMITTED)
        cursor_uleb128(&in); /* Where the types are. */
    sites.encoding = (uint8_t)cursor_uint(&in, 1);
    sites.in = cursor_span(&in, cursor_uleb128(&in));
    sites.in.overrun |= in.overrun;
    return sites;
}

static bool next_site(struct sites *sites, struct site *site)
{
    if (sites->in.overrun || !cursor_left(&sites->in))
        return false;
    site->start = eh_read_number(&sites->in, sites->encoding);
    site->size = eh_read_number(&sites->in, sites->encoding);
    site->pad = eh_read_number(&sites->in, sites->encoding);
    cursor_uleb128(&sites->in); /* The action. */
    return !sites->in.overrun;
}

uintptr_t landing_pad_of(const struct survey *survey, const struct function *function,
                         uintptr_t call)
{
    struct sites sites = sites_of(survey, function);
    for (struct site site; next_site(&sites, &site);)
        if (call - function->start - site.start < site.size)
            return site.pad ? sites.base + site.pad : 0;
    return sites.in.overrun ? UINTPTR_MAX : 0;
}

bool landing_pads_mark(const struct survey *survey, const struct function *function)
{
    struct sites sites = sites_of(survey, function);
    for (struct site site; next_site(&sites, &site);)
        if (site.pad)
            survey_mark(survey, sites.base + site.pad, MARK_TARGET);
    return !sites.in.overrun && !sites.shares_pads;
}
