/* analysis.h: makes the survey of an image. */
#pragma once
#include "sources/patch/survey.h"

/* `calls` is taken from `lasting`, and the rest from the survey's own arena. False without memory.
 */
bool survey_image(struct survey *survey, const struct dl_phdr_info *image, bool with_functions,
                  struct arena *lasting);
