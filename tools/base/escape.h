/* escape.h: writes other people's text so that it stays text. */
#pragma once
#include "base/output.h"

/* Valid UTF-8 on one line, safe for a terminal: each byte of a control or invalid character
 * becomes \xNN. */
void put_escaped(struct output *out, const char *text);

/* The columns that put_escaped fills. */
size_t escaped_width(const char *text);

/* A new string holding what put_escaped writes. */
char *escaped_copy(const char *text);

/* A quoted JSON string, or null for NULL. An invalid byte reads as the text \xNN, so names that
 * differ still differ. Safe inside a <script> element. */
void put_json_string(struct output *out, const char *text);

/* An RFC 4180 field of valid UTF-8. Text that a spreadsheet would run gets an apostrophe first. */
void put_csv_field(struct output *out, const char *text);

/* One word of a shell command, quoted if it needs to be, and escaped as by put_escaped. */
void put_shell_word(struct output *out, const char *word);
