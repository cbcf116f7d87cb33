/* stubs.h: writes the stubs that a plan needs into the image's area. Its code is not touched. */
#pragma once
#include "sources/patch/plan.h"

/* False if the area is too small. */
bool stubs_write(struct plan *plan);

/* Where an exit leads from now on; 0 if that stays as it is. */
uintptr_t exit_destination(const struct exit *exit);

/* In assembly. They keep every register. */
void probe_by_return_address(void);
void probe_all_together(void);
