#include "sources/patch/rewrite.h"

#include <errno.h>

#include "base/own_code.h"
#include "base/settings.h"
#include "file/store.h"
#include "sources/patch/analysis.h"
#include "sources/patch/edits.h"
#include "sources/patch/redirection.h"
#include "sources/patch/stubs.h"
#include "sources/patch/ways_out.h"

enum { HOT_STUBS_SIZE_MAX = 4 << 20 };

/* A call of <cprof.h> or of a wrapper is no sign of hooks. */
static bool calls_hooks(const struct plan *plan, struct address_range code)
{
    for (uintptr_t end = 0; code.end && plan_next_call(plan, &end);)
        if (range_has(code, code_branch_target(end)) && !range_has(code, end - 1) &&
            !range_has(own_object(), code_branch_target(end)))
            return true;
    return false;
}

static void leave_alone(const struct survey *survey, struct address_range code)
{
    for (size_t i = 0; code.end && i < survey->function_count; i++)
        if (range_has(code, survey->functions[i].start))
            survey->functions[i].flags |= FUNCTION_OPAQUE | FUNCTION_PART;
    for (uintptr_t end = code.start + 1; end <= code.end; end++)
        calls_remove(survey->calls, end - survey->start);
}

/* An import with no probe is called, if at all, through a pointer. Names that begin with two
 * underscores are the start-up code's. */
static void note_unreached_imports(const struct plan *plan)
{
    for (const struct imported *import = plan->imports.first; import; import = import->next) {
        struct span name = span_of(import->name);
        const bool is_reached =
            import->probe || import->counts_itself || import->plt || import->is_reached;
        store_loss(CPROF_LOSS_LIBCALLS,
                   import->is_missed || (!is_reached && !span_skip(&name, "__")));
    }
}

/* An image that comes back unchanged has the same keys, so that it goes on in the same items. */
static bool choose_keys(const struct plan *plan)
{
    static uint32_t next_key = 1;
    struct patched *image = plan->image;
    const uint64_t fingerprint = plan->imports.fingerprint + image->probe_count;
    if (image->first_key && image->fingerprint == fingerprint)
        return true;
    if (image->probe_count > INT32_MAX - next_key)
        return false;
    image->first_key = next_key;
    image->fingerprint = fingerprint;
    next_key += image->probe_count;
    return true;
}

static int carry_out(struct plan *plan)
{
    struct patched *image = plan->image;
    const size_t code_size = image->code.end - image->code.start;
    const size_t hot_size = code_size < HOT_STUBS_SIZE_MAX / 8 ? 8 * code_size : HOT_STUBS_SIZE_MAX;
    image->takes_hot_sites = code_has_site_counters();
    const size_t stubs =
        image->probe_count + plan->windows.count + plan->register_calls.target_count;
    if (!choose_keys(plan) ||
        !area_open(&image->area, image->extent, stubs, hot_size, &image->arena) ||
        !stubs_write(plan))
        return -ENOMEM;
    const int result = area_seal(&image->area, hot_size);
    if (result != 0)
        return result;
    patched_publish(image);
    return edits_apply(plan);
}

static int plan_and_carry_out(struct plan *plan, const struct dl_phdr_info *listed,
                              const struct rewrite_request *request)
{
    struct patched *image = plan->image;
    struct survey *survey = &plan->survey;
    if (request->counts_imports &&
        !imported_list(&plan->imports, listed, request->is_counted, &survey->arena))
        return -ENOMEM;
    survey->image = listed;
    survey->import_slots = plan->imports.loaded_slots;
    if (!survey_image(survey, !request->only_plt, &image->arena))
        return -ENOMEM;
    if (plan->counts_entries && calls_hooks(plan, request->hooks)) {
        plan->counts_entries = false;
        image->facts.state = CPROF_PATCH_HAS_HOOKS;
        if (!settings.libcalls)
            plan->imports = (struct imported_table){0};
    }
    leave_alone(survey, request->hooks);
    image->code = (struct address_range){survey->start, survey->end};
    image->calls = survey->calls;
    if (!plan_probes(plan))
        return -ENOMEM;
    if (settings.libcalls)
        note_unreached_imports(plan);
    return image->probe_count + plan->windows.count ? carry_out(plan) : 0;
}

int rewrite_image(struct patched *image, const struct dl_phdr_info *listed,
                  const struct rewrite_request *request)
{
    struct plan plan = {.image = image, .counts_entries = request->counts_entries};
    image->probe_count = image->facts.functions = image->facts.inexact_functions = 0;
    const int result = plan_and_carry_out(&plan, listed, request);
    arena_release(&plan.survey.arena);
    brackets_decide(image->extent, result == 0 && image->witness);
    if (result == 0 && image->witness)
        return 0;
    patched_release(image);
    for (struct redirection *each = redirections_first(); each; each = each->next)
        if (range_has(image->extent, each->function))
            each->original = NULL;
    return result;
}
