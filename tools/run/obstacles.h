/* obstacles.h: why a program would not load the runtime. The loader itself is silent or obscure. */
#pragma once
#include "base/error.h"

enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_BLOCKS,     /* It cannot be profiled; `error` says why and what to do. */
    OBSTACLE_NO_PRELOAD, /* It has its own runtime, and ours would stop it from starting. */
};

/* Follows #! lines. A file that cannot be read or run has no obstacle: exec will judge it. */
enum obstacle find_obstacle(const char *path, const char *library, struct error *error);
