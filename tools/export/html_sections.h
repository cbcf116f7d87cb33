/* html_sections.h: the parts of the page's data. html/report.js gives their types. */
#pragma once
#include "export/json_writer.h"
#include "profile/source/line_rows.h"
#include "view/request.h"

/* Writes an array named `key`, with an item from `write_item` for each `index` below `count`. */
#define JSON_COLUMN(json, key, index, count, write_item)                                           \
    do {                                                                                           \
        json_open(json, key, '[');                                                                 \
        for (uint32_t index = 0; (index) < (count); (index)++)                                     \
            (write_item);                                                                          \
        json_close(json, ']');                                                                     \
    } while (0)

/* The index of a path in the page's `files`, which are `paths`; NO_ID for NULL. */
static inline uint32_t html_file_id(struct string_pool *paths, const char *path)
{
    return path ? string_id(paths, path, strlen(path)) : NO_ID;
}

/* Spells out control characters, which a browser hides or lets reorder the text around them. */
void json_visible(struct json *json, const char *key, const char *text);

/* "command". */
void json_command(struct json *json, const struct profile *profile);

/* "summary", "notes", "filters", "events" and "threads"; or the last alone. */
void html_run(struct json *json, const struct request *request);
void html_threads(struct json *json, const struct profile *profile);

void html_figures(struct json *json, const struct profile *profile);
void html_latencies(struct json *json, const struct profile *profile);
void html_diff(struct json *json, const struct profile *profile);

/* `places` numbers the source lines, so that stacks and listings can refer to the same ones. */
void html_stacks(struct json *json, const struct profile *profile, struct line_rows *places);
void html_base_stacks(struct json *json, const struct profile *profile);
void html_listings(struct json *json, const struct request *request, struct string_pool *paths,
                   struct line_rows *places);
