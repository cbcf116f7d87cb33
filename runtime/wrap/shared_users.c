/* shared_users.c: libc's ways to become another user. See process/confinement.h. */
#include <unistd.h>

#include "base/next.h"
#include "process/confinement.h"

#define USER_WRAPPER(name, parameters, ...)                                                        \
    WRAPPER int name parameters                                                                    \
    {                                                                                              \
        const struct confinement change = confinement_begin(SYS_setuid, NULL);                     \
        const int result = NEXT(name)(__VA_ARGS__);                                                \
        confinement_end(change, result == 0);                                                      \
        return result;                                                                             \
    }

USER_WRAPPER(setuid, (uid_t user), user)
USER_WRAPPER(seteuid, (uid_t effective), effective)
USER_WRAPPER(setreuid, (uid_t real, uid_t effective), real, effective)
USER_WRAPPER(setresuid, (uid_t real, uid_t effective, uid_t saved), real, effective, saved)
