/* names.h: from symbols to the names that people know. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum part_clones {
    PARTS_FOLDED,
    PARTS_KEPT, /* Under -pg, where a .part clone is entered, and counted, separately. */
};

/* A new string: the symbol less the suffixes that compilers give clones (.isra.0, .cold,
 * .constprop.1, .lto_priv.0, .llvm.123...). With PARTS_KEPT "f.part.0.isra.0" is "f.part.0". */
char *strip_clone_suffixes(const char *symbol, enum part_clones parts);

/* Whether it looks like a symbol of C++ or Rust. */
bool is_mangled_symbol(const char *symbol);

/* A new string: the readable form of such a symbol, or a copy of anything else. Also a copy if the
 * system lacks what does the work: a C++ library, or for Rust c++filt. */
char *demangle(const char *symbol);

/* Whether a symbol has been left as it was for lack of the one or the other. */
bool demangler_was_missed(void);
bool rust_demangler_was_missed(void);

/* A new string: a demangled name less any return type that is written around it, so that
 * "int (*get<long>(long))(int)" is "get<long>(long)". */
char *unwrap_name(const char *name);

/* The length of an unwrapped name without its argument list and what follows it. */
size_t name_length_without_arguments(const char *name);

/* A new string: that much of any demangled name. */
char *name_without_arguments(const char *name);

/* Whether a user who types `wanted` means this demangled name: with or without its argument list,
 * return type, template arguments and leading scopes, however it is spaced, or as shorten_names has
 * it. */
bool name_matches(const char *name, const char *wanted);

/* New strings in a new array, one for each name. C++ names longer than `width` lose template and
 * function arguments, innermost first, but names that differ still differ. */
char **shorten_names(const char *const *names, size_t count, size_t width);
