/* json_writer.h: JSON with its commas in place, an array's items on a line each.
 *
 * `key` names a member of an object, and is NULL for an item of an array. */
#pragma once
#include "base/output.h"
#include "profile/profile.h"

struct json {
    struct output *out;
    bool compact; /* No spaces between items. */
    unsigned depth;
    bool has_items; /* The innermost open object or array does. */
};

void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_null(struct json *json, const char *key);
void json_bool(struct json *json, const char *key, bool value);
void json_string(struct json *json, const char *key, const char *text); /* NULL is null. */
void json_count(struct json *json, const char *key, uint64_t count);
void json_number(struct json *json, const char *key, double value);
void json_known_count(struct json *json, const char *key, uint64_t count, bool known);
void json_known_number(struct json *json, const char *key, double value, bool known);
void json_id(struct json *json, const char *key, uint32_t id); /* NO_ID is null. */

/* A value in the event's unit, with every digit if the event is exact. */
void json_event_value(struct json *json, const char *key, const struct event *event, uint64_t raw);

/* An object with a key for each event: its values, or their errors. NULL is unknown. */
void json_amounts(struct json *json, const char *key, const struct profile *profile,
                  const struct amount *amounts);
void json_measure(struct json *json, const char *key, const struct profile *profile,
                  struct measure measure, bool known);
void json_errors(struct json *json, const char *key, const struct profile *profile,
                 struct measure measure, bool known);
