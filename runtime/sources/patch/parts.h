/* parts.h: tells functions from other code that has an FDE.
 *
 * A compiler moves a function's unlikely code to a "cold part". If the function has no frame, the
 * part's FDE looks like a function's; but it is entered with the flags and the red zone live, which
 * a probe would destroy. */
#pragma once
#include "sources/patch/survey.h"

/* Flags the parts, and says which function each exit leads to. */
void survey_find_parts(struct survey *survey);
