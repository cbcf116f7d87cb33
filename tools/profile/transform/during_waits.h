/* during_waits.h: the waits that --during keeps. */
#pragma once
#include "profile/transform/copy.h"

/* After the timeline has been narrowed, and the stacks copied. */
void copy_waits_on_timeline(const struct copy *copy);
