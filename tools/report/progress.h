/* progress.h: a line on the terminal while many profiles are read. */
#pragma once
#include <stddef.h>

/* Shows nothing unless stderr is a terminal and reading has taken a while. */
void progress_show(size_t files_done, size_t files);
void progress_clear(void);
