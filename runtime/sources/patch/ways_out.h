/* ways_out.h: finds where the calls of bracketed functions end, and makes room for probes there. */
#pragma once
#include "base/index.h"
#include "sources/patch/bracket.h"
#include "sources/patch/windows.h"

/* Before the windows at entries are chosen. */
void brackets_find(const struct survey *survey);

/* After that, and after loops are known. Sets each bracket's `refusal`, and fills `places`. */
void brackets_plan(struct windows *windows, struct index *places);

/* The bracket that has a probe of this kind before the instruction; NULL if none. */
const struct bracket *bracket_planned(const struct index *places, uintptr_t instruction,
                                      enum bracket_place place);

/* Tells the image's brackets how it went. */
void brackets_decide(struct address_range image, bool was_patched);
