/* choice.h: which images have their calls counted. */
#pragma once
#include <link.h>
#include <stdbool.h>

#include "cprof_format.h"

/* CPROF_PATCH_COUNTED, or why not. */
enum cprof_patch_state choice_for(const struct dl_phdr_info *image);

/* Whether the setting takes in whatever ordinary library may be loaded. */
bool choice_is_all(void);

/* The loader, the vDSO and libcprof.so: never touched, for any purpose. */
bool image_is_off_limits(const struct dl_phdr_info *image);
/* Some runtimes read or copy their own code, or go by the address of a fault in it. */
bool image_minds_its_code(const struct dl_phdr_info *image);
bool image_is_libc(const struct dl_phdr_info *image);
/* Whether its start-up code calls __gmon_start__, and so tells us that it has been loaded. */
bool image_announces_itself(const struct dl_phdr_info *image);
/* Whether the loader has to find a symbol of this name for it. */
bool image_needs(const struct dl_phdr_info *image, const char *name);
