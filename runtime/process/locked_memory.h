/* locked_memory.h: keeps the runtime's memory out of the program's mlockall. */
#pragma once

/* Call it after mlockall(flags), with 0 or -errno. Returns what the program is to be told. */
long locked_memory_settle(int flags, long result);
