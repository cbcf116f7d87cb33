/* system_library.h: functions of libraries that may not be installed, and so are not linked. */
#pragma once

typedef void any_function(void); /* To be cast to its real type. */

/* NULL if the system has no such library or function. The library stays loaded. */
any_function *system_function(const char *library, const char *name);
