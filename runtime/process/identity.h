/* identity.h: opens this process's profile, and says in it who the process is. */
#pragma once
#include <stdbool.h>

void identity_open_profile(bool forked);
