/* vdso.h: the shared object that the kernel maps into every process, and that no file holds. */
#pragma once
#include "object/elf_file.h"

/* This process's. Empty if it has none, or /proc is not mounted. */
struct bytes own_vdso(void);
