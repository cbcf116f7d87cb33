/* loaded.h: loads profiles in unit tests, and finds their figures by name. */
#pragma once
#include "profile/analysis/select.h"
#include "profile/load.h"
#include "support/profile_rules.h"
#include "support/unit.h"

#define WORDS(...)                                                                                 \
    ((struct words){(const char *const[]){__VA_ARGS__},                                            \
                    COUNT_OF(((const char *const[]){__VA_ARGS__}))})

static inline _Noreturn void give_up(const struct error *error)
{
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

static inline struct profile *load(struct load_options options)
{
    struct error error;
    struct profile *profile = profile_load(&options, &error);
    if (!profile)
        give_up(&error);
    CHECK_STRING(broken_rule(profile), NULL);
    return profile;
}

static inline bool load_fails_with(struct load_options options, const char *words)
{
    struct error error = {""};
    struct profile *profile = profile_load(&options, &error);
    const bool failed = !profile && strstr(error.message, words);
    if (!failed)
        fprintf(stderr, "the error was '%s'\n", error.message);
    profile_free(profile);
    return failed;
}

static inline uint32_t id_of(const struct profile *profile, const char *name)
{
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (!strcmp(profile->functions.items[id].name, name))
            return id;
    return NO_ID;
}

static inline struct function function_of(const struct profile *profile, const char *name)
{
    const uint32_t id = id_of(profile, name);
    return unit_check(UNIT_PLACE(name), id != NO_ID) ? profile->functions.items[id]
                                                     : (struct function){0};
}

static inline struct arc arc_of(const struct profile *profile, const char *caller,
                                const char *callee)
{
    const struct id_list callers = function_of(profile, callee).callers;
    for (size_t i = 0; i < callers.count; i++) {
        const struct arc arc = profile->arcs.items[profile_list(profile, callers, i)];
        if (arc.caller == id_of(profile, caller))
            return arc;
    }
    unit_check(UNIT_PLACE(caller), false);
    return (struct arc){0};
}

/* Of the first event. */
static inline uint64_t hits_of(const struct profile *profile, struct measure measure)
{
    return profile_amount(profile, measure, 0).hits;
}

static inline bool has_note(const struct profile *profile, const char *code)
{
    for (size_t i = 0; i < profile->notes.count; i++)
        if (!strcmp(profile->notes.items[i].code, code))
            return true;
    return false;
}
