/* process_imports.h: which function a call through the loader's tables led to. */
#pragma once
#include "profile/files/process_reader.h"

/* The recorded address may be one of the runtime's wrappers, or 0 if the loader had yet to find it;
 * then the name decides. `name` may be NULL, and so may the resulting `*module`. */
struct code_address import_target(const struct process_reader *reader, const char *name,
                                  cprof_module_id id, uint64_t address,
                                  const struct module **module);

/* NO_ID if the function has hooks, which count its calls. */
uint32_t import_callee(const struct process_reader *reader, const char *name,
                       struct code_address target);
