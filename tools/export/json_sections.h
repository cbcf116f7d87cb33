/* json_sections.h: the parts of the JSON report. json.c puts them in order. */
#pragma once
#include "base/error.h"
#include "export/json_writer.h"
#include "profile/analysis/latency.h"
#include "view/request.h"

struct json_report {
    struct json json;
    const struct request *request;
    bool *mentioned;          /* By function: some section refers to it. */
    ARRAY(struct note) notes; /* Found while writing. */
    struct string_pool strings;
    struct latencies latencies, base_latencies;
};

/* A reference to a function, which may be NO_ID. */
static inline void json_function_id(struct json_report *report, const char *key, uint32_t function)
{
    if (function != NO_ID)
        report->mentioned[function] = true;
    json_id(&report->json, key, function);
}

/* "summary", "processes" and "events". */
void json_run(struct json *json, const struct profile *profile);

void json_images(struct json *json, const struct request *request);
void json_threads(struct json *json, const struct profile *profile);
void json_timeline(struct json *json, const struct profile *profile);
void json_tree(struct json_report *report);
void json_notes(struct json_report *report);

/* "lines", "annotation" and "instructions", each if a view asks for it. */
bool json_source(struct json_report *report, struct error *error);

/* "blocked", if that view asks for it. */
bool json_blocked(struct json_report *report, struct error *error);
