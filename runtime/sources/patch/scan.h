/* scan.h: decodes an image's code, to find where control can arrive and where it leaves. */
#pragma once
#include "sources/patch/survey.h"

/* Given the functions, fills in the marks, calls and exits. */
void survey_scan(struct survey *survey);
