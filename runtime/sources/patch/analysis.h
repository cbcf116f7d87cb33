/* analysis.h: makes the survey of an image. */
#pragma once
#include "sources/patch/survey.h"

/* Given `image` and `import_slots`. `calls` is taken from `lasting`, and the rest from the survey's
 * own arena. False without memory. */
bool survey_image(struct survey *survey, bool with_functions, struct arena *lasting);
