/* rust_names.h: readable names for Rust's symbols, from c++filt. */
#pragma once
#include <stdbool.h>

/* In either mangling: v0, which begins with _R, or the legacy one, which is C++'s with a hash. */
bool is_rust_symbol(const char *symbol);

/* A new string, without hashes; NULL if c++filt is absent or gives no answer. */
char *demangle_rust(const char *symbol);
