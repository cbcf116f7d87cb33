/* line_owner.h: whether some code is a function's own, or was inlined from or into another. */
#pragma once
#include "object/object.h"
#include "profile/analysis/select.h"

/* Whether debug information that gives this name and symbol means the function. */
bool function_is_named(const struct function *function, const char *name, const char *symbol);
bool function_is_source(const struct function *function, const struct source_function *source);

/* Whether a symbol of the image is the function, or a clone of it. */
bool function_is_symbol(const struct function *function, uint32_t image,
                        const struct symbol *symbol);

/* False if the profile has C++ functions and left their names mangled. */
bool profile_demangles(const struct profile *profile);

/* The pool's copy of a symbol, without clone suffixes and demangled if that is wanted. */
const char *symbol_display_name(struct string_pool *pool, const char *symbol, bool demangles);

/* The symbol that debug information gives a function, or else its name; NULL if neither. */
const char *source_symbol(const struct source_function *source);

/* profile_find_function, but if NAME was only ever inlined, the error says into what. */
uint32_t find_function_to_show(const struct profile *profile, const char *name,
                               struct error *error);

struct function_ids {
    ARRAY(uint32_t) ids;
};

/* Adds the functions for --annotate: the one that NAME means, or else those among `rows` that it
 * matches as a glob. False if there are none. */
bool find_functions_to_show(struct function_ids *found, const struct profile *profile,
                            const struct selection *rows, const char *name, struct error *error);

/* Whether NAME means any of the profile's functions, even if it means several. */
bool profile_has_name(const struct profile *profile, const char *name);
