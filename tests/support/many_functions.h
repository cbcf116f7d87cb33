/* many_functions.h: 128 functions, f000 to f177, of which any can call any other. */
#pragma once
#include "program.h"

/* Calls the function that `path` names next. A negative step ends it, burning that many ms. */
typedef void path_function(const int *path);

enum { FUNCTIONS = 128, END_OF_PATH = -1000000 };

/* clang-format off */
#define EACH_OF_8(m, p) m(p##0) m(p##1) m(p##2) m(p##3) m(p##4) m(p##5) m(p##6) m(p##7)
#define EACH_OF_64(m, p) EACH_OF_8(m, p##0) EACH_OF_8(m, p##1) EACH_OF_8(m, p##2) \
    EACH_OF_8(m, p##3) EACH_OF_8(m, p##4) EACH_OF_8(m, p##5) EACH_OF_8(m, p##6) EACH_OF_8(m, p##7)
#define EACH_FUNCTION(m) EACH_OF_64(m, f0) EACH_OF_64(m, f1)
/* clang-format on */

#define DECLARE(name) static path_function name;
#define LIST(name) name,
#define DEFINE(name)                                                                               \
    COUNTED static void name(const int *path)                                                      \
    {                                                                                              \
        follow_path(path);                                                                         \
    }

EACH_FUNCTION(DECLARE)

static path_function *const functions[FUNCTIONS] = {EACH_FUNCTION(LIST)};

UNCOUNTED __attribute__((noinline)) static void end_of_path(int milliseconds)
{
    burn_ms(milliseconds);
}

HELPER void follow_path(const int *path)
{
    if (*path >= 0)
        functions[*path](path + 1);
    else if (*path != END_OF_PATH)
        end_of_path(-*path);
    KEEP();
}

EACH_FUNCTION(DEFINE)

/* Makes 16,384 different arcs among the functions, in 32,768 calls. */
HELPER void call_every_pair(void)
{
    for (int pair = 0; pair < FUNCTIONS * FUNCTIONS; pair++)
        follow_path((const int[]){pair / FUNCTIONS, pair % FUNCTIONS, END_OF_PATH});
}
