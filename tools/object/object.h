/* object.h: what a program or shared object says about its code: symbols and source positions.
 *
 * Addresses are link-time ones; look a return address up at address - 1. Symbols and debug
 * information are read when first asked for. Pointers stay valid until object_close, unless a
 * comment says otherwise. */
#pragma once
#include "object/elf_file.h"

struct object;

/* Trees in which to look for debug files and moved programs. Must outlive the object. */
struct debug_dirs {
    const char *const *paths;
    size_t count;
};

/* NULL, with the path and the cause in `error`, if the file is not 64-bit little-endian ELF. */
struct object *object_open(const char *path, struct debug_dirs dirs, struct error *error);

/* For a file that is no longer at `old_path`: opens the one with this build-id, given in hex, from
 * `dirs` or a debuginfod server. NULL if there is none; `error` is set only if a server failed. */
struct object *object_find(const char *build_id, const char *old_path, struct debug_dirs dirs,
                           struct error *error);

/* Like object_open for bytes that outlive the object, such as the vDSO's. Looks for no other file.
 */
struct object *object_from_bytes(struct bytes image, const char *name, struct error *error);

/* The code that a JIT compiler listed in a perf-PID.map: only symbols, at their run-time addresses.
 * NULL if the file cannot be read. */
struct object *object_of_perf_map(const char *path);

/* The running kernel's vDSO, or NULL. */
struct object *object_of_own_vdso(void);

void object_close(struct object *object); /* NULL is allowed. */
const char *object_path(const struct object *object);
const struct elf_file *object_elf(const struct object *object);

/* Symbols. */

struct symbol {
    uint64_t address, size;
    const char *name; /* The best alias: mangled, with any clone suffix, without any @VERSION. */
    const char *file; /* A static's source file, without its directory; NULL if unknown. */
    bool local;       /* Has no global or weak alias. A hidden function may be local too. */
    bool plt;         /* A stub that jumps to the import `name`. */
    bool verbatim;    /* From a JIT compiler, so a dot in `name` starts no clone suffix. */
};

struct symbol_list {
    const struct symbol *items;
    size_t count;
};

/* Every function with a size, by address, one for each address. */
struct symbol_list object_symbols(struct object *object);

/* The function that contains the address, or NULL: never a neighbour. */
const struct symbol *object_symbol_at(struct object *object, uint64_t address);

/* The address and size of the function that contains the address, by its unwind table; else zeros.
 */
struct symbol object_nameless_at(struct object *object, uint64_t address);

/* Sets the name, address and size of the variable that contains the address, if there is one. */
bool object_variable_at(struct object *object, uint64_t address, struct symbol *variable);

/* A defined function by any of its aliases, a global one first; never a stub. NULL if none. */
const struct symbol *object_symbol_named(struct object *object, const char *name);

struct name_list {
    const char **items;
    size_t count, capacity;
};

/* Adds the symbols of every function whose code starts at the address, if there may be several.
 * Compilers and linkers fold functions with the same code into one. Names that are plainly just
 * another way to call one function are left out; the rest may repeat. */
void object_folded_names(struct object *object, uint64_t address, struct name_list *names);

/* Whether only exported functions have names: no symbol table here, in a debug file or in
 * MiniDebugInfo. */
bool object_is_stripped(struct object *object);

/* Source positions. Paths are absolute where the compiler said enough, and free of "." and
 * "dir/..". Equal paths from one object have equal addresses. */

struct source_function {
    const char *name;         /* As in the source, unqualified; NULL if unknown. */
    const char *linkage_name; /* Mangled. NULL for C, and for some C++ with internal linkage. */
    const char *file;         /* Where it is defined; NULL if unknown. */
    uint32_t line;
    bool external;
};

/* In the innermost frame, `file` and `line` are the instruction's. In the others they are where
 * the frame before was inlined. NULL and 0 if unknown. */
struct source_frame {
    struct source_function function;
    const char *file;
    uint32_t line;
};

/* Innermost first; the last is the function that the machine code belongs to. */
struct source_frames {
    const struct source_frame *items;
    size_t count;
};

/* Empty where there is no debug information. Valid until the next call for this object. */
struct source_frames object_frames_at(struct object *object, uint64_t address);

/* The function whose machine code holds the address, whatever was inlined there. Cheaper than
 * object_frames_at: it runs no line program. */
bool object_function_at(struct object *object, uint64_t address, struct source_function *function);

struct line_range {
    uint64_t start, end;
    const char *file;
    uint32_t line; /* 0 for code that belongs to no line. */
};

struct line_ranges {
    const struct line_range *items;
    size_t count;
};

/* The line table within [start, end), by address. Valid until the next call for this object. */
struct line_ranges object_lines_in(struct object *object, uint64_t start, uint64_t end);

bool object_has_debug_info(struct object *object);

/* A new string: where a source file was downloaded to, if debuginfod gave the debug information and
 * has the file too. Otherwise NULL. */
char *object_fetch_source(struct object *object, const char *path);

/* Why some debug information that exists could not be used, as a clause without the object's path:
 * "its .debug_line section is damaged...". NULL if nothing went wrong. Reading is lazy,
 * so ask after the last lookup. */
const char *object_debug_problem(const struct object *object);
