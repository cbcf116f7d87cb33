#include "sources/patch/x86_64/landing_pads.h"

#include "eh_frame.h"

uintptr_t landing_pad_of(const struct survey *survey, const struct function *function,
                         uintptr_t call)
{
    if (!function->lsda)
        return 0;
    const struct eh_section table = {(const uint8_t *)function->lsda,
                                     survey_bytes_at(survey, function->lsda, PF_R), function->lsda};
    struct cursor in = eh_cursor_at(&table, 0);
    const uint8_t base_encoding = (uint8_t)cursor_uint(&in, 1);
    const uintptr_t base =
        base_encoding == EH_OMITTED ? function->start : eh_read_pointer(&table, &in, base_encoding);
    if (cursor_uint(&in, 1) != EH_OMITTED)
        cursor_uleb128(&in); /* Where the types are. */
    const uint8_t encoding = (uint8_t)cursor_uint(&in, 1);
    struct cursor sites = cursor_span(&in, cursor_uleb128(&in));
    while (!in.overrun && !sites.overrun && cursor_left(&sites)) {
        const uint64_t start = eh_read_number(&sites, encoding);
        const uint64_t size = eh_read_number(&sites, encoding);
        const uint64_t pad = eh_read_number(&sites, encoding);
        cursor_uleb128(&sites); /* The action. */
        if (!sites.overrun && call - function->start - start < size)
            return pad ? base + pad : 0;
    }
    return in.overrun || sites.overrun ? UINTPTR_MAX : 0;
}
