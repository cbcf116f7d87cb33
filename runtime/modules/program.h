/* program.h: which program this is, and where it was started. */
#pragma once

/* The working directory when this was first called, at the start; "" if it is unknown. */
const char *first_directory(void);

/* The program's absolute path, or "" if it is unknown. */
const char *program_path(void);
