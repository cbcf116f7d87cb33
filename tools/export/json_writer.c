#include "export/json_writer.h"
#include "base/escape.h"
#include <math.h>

static void break_line(struct json *json)
{
    put_char(json->out, '\n');
    put_repeated(json->out, ' ', (size_t)json->depth * 2);
}

static void begin_value(struct json *json, const char *key)
{
    if (json->has_items)
        put_char(json->out, ',');
    if (json->depth == 1 || (json->depth == 2 && !key))
        break_line(json);
    else if (json->has_items && !json->compact)
        put_char(json->out, ' ');
    json->has_items = true;
    if (key) {
        put_char(json->out, '"');
        put_string(json->out, key);
        put_string(json->out, "\": ");
    }
}

void json_open(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    put_char(json->out, bracket);
    json->depth++;
    json->has_items = false;
}

void json_close(struct json *json, char bracket)
{
    json->depth--;
    if (json->depth == 0 || (json->depth == 1 && bracket == ']' && json->has_items))
        break_line(json);
    put_char(json->out, bracket);
    json->has_items = true;
}

void json_string(struct json *json, const char *key, const char *text)
{
    begin_value(json, key);
    put_json_string(json->out, text);
}

void json_null(struct json *json, const char *key)
{
    json_string(json, key, NULL);
}

void json_bool(struct json *json, const char *key, bool value)
{
    begin_value(json, key);
    put_string(json->out, value ? "true" : "false");
}

void json_count(struct json *json, const char *key, uint64_t count)
{
    begin_value(json, key);
    put_uint(json->out, count);
}

void json_known_count(struct json *json, const char *key, uint64_t count, bool known)
{
    if (known)
        json_count(json, key, count);
    else
        json_null(json, key);
}

void json_known_number(struct json *json, const char *key, double value, bool known)
{
    begin_value(json, key);
    if (known && isfinite(value))
        put_double(json->out, value);
    else
        put_string(json->out, "null");
}

void json_number(struct json *json, const char *key, double value)
{
    json_known_number(json, key, value, true);
}

void json_id(struct json *json, const char *key, uint32_t id)
{
    json_known_count(json, key, id, id != NO_ID);
}

void json_event_value(struct json *json, const char *key, const struct event *event, uint64_t raw)
{
    if (event->exact && raw <= INT64_MAX)
        json_count(json, key, raw);
    else
        json_number(json, key, event_value(event, raw));
}

void json_amounts(struct json *json, const char *key, const struct profile *profile,
                  const struct amount *amounts)
{
    json_open(json, key, '{');
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        if (amounts)
            json_event_value(json, event->name, event, amounts[i].value);
        else
            json_null(json, event->name);
    }
    json_close(json, '}');
}

void json_measure(struct json *json, const char *key, const struct profile *profile,
                  struct measure measure, bool known)
{
    struct amount amounts[PROFILE_EVENTS_MAX];
    for (size_t i = 0; i < profile->events.count; i++)
        amounts[i] = profile_amount(profile, measure, i);
    json_amounts(json, key, profile, known ? amounts : NULL);
}

void json_errors(struct json *json, const char *key, const struct profile *profile,
                 struct measure measure, bool known)
{
    json_open(json, key, '{');
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        json_known_number(json, event->name,
                          event_error(event, profile_amount(profile, measure, i)), known);
    }
    json_close(json, '}');
}
