#include "profile/files/process_imports.h"

#include "object/object.h"

enum { MODULES_SEARCHED_MAX = 1024 };

struct code_address import_target(const struct process_reader *reader, const char *name,
                                  cprof_module_id id, uint64_t address,
                                  const struct module **module)
{
    *module = reader_module(reader, id);
    if (!name || (*module && !(*module)->is_runtime))
        return reader_address(reader, id, address);
    for (size_t i = 0; i < reader->modules.count && i < MODULES_SEARCHED_MAX; i++) {
        *module = &reader->modules.items[i];
        struct object *object =
            builder_profile(reader->builder)->images.items[(*module)->image].object;
        const struct symbol *symbol =
            object && !(*module)->is_runtime ? object_symbol_named(object, name) : NULL;
        if (symbol && !symbol->local)
            return (struct code_address){(*module)->image, symbol->address};
    }
    *module = NULL;
    return (struct code_address){NO_ID, 0};
}

/* The runtime cannot tell whether an import leads to a function with hooks. */
static bool has_own_hooks(const struct process_reader *reader, uint32_t callee)
{
    const struct function *function = &builder_profile(reader->builder)->functions.items[callee];
    return map_get(&reader->hook_kinds, callee, 0) != NO_ID ||
           (!function->address &&
            map_get(&reader->hooked_symbols, (uintptr_t)function->symbol, 0) != NO_ID);
}

uint32_t import_callee(const struct process_reader *reader, const char *name,
                       struct code_address target)
{
    const uint32_t callee = name ? function_of_import(reader->builder, name, target)
                                 : function_around(reader->builder, target, PARTS_FOLDED);
    return has_own_hooks(reader, callee) ? NO_ID : callee;
}
