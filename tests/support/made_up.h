/* made_up.h: profiles made from stacks written as "main;parse;read", and their reports as text. */
#pragma once
#include "export/formats.h"
#include "profile/files/merged.h"
#include "report/rows.h"
#include "support/loaded.h"
#include "support/synthetic.h"

/* A function whose name starts with '_' has no hooks. */
struct made_up {
    struct builder *builder;
    uint32_t thread, cpu;
    bool has_stack;
};

static inline void made_up_thread(struct made_up *made, uint32_t tid)
{
    made->thread = builder_thread(made->builder, &(struct thread){.tid = tid, .calls_known = true});
}

static inline struct made_up made_up_start(uint32_t hooks)
{
    static const struct load_options options = {.site_lines = true};
    struct made_up made = {builder_new(&options, (struct words){0}),
                           .has_stack = hooks != CPROF_HOOKS_PATCH};
    builder_begin_input(made.builder, "made-up");
    builder_process(
        made.builder,
        &(struct process){.program = NO_ID, .hooks = hooks, .flags = CPROF_PROCESS_UNWOUND},
        (struct words){0});
    made.cpu = builder_event(made.builder, "cpu", PERIOD_NS, NULL);
    made_up_thread(&made, 1);
    return made;
}

static inline uint32_t made_up_function(const struct made_up *made, const char *name)
{
    char *symbol = format_string("%.*s", (int)strcspn(name, ";"), name);
    const uint32_t id = builder_function(
        made->builder, &(struct function){.symbol = symbol, .image = NO_ID, .has_symbol = true});
    free(symbol);
    return id;
}

static inline uint32_t made_up_frame(const struct made_up *made, const char *stack)
{
    uint32_t frame = NO_ID, caller = NO_ID, hooked = NO_ID;
    for (const char *at = stack; *at; at += strcspn(at, ";"), at += *at == ';') {
        const uint32_t callee = made_up_function(made, at);
        const uint32_t site = builder_site(made->builder, caller, callee, NO_ID);
        frame = builder_frame_through(
            made->builder, frame, callee, site,
            *at == '_' ? NO_ID : builder_site(made->builder, hooked, callee, NO_ID));
        caller = callee;
        hooked = *at == '_' ? hooked : callee;
    }
    return frame;
}

static inline void made_up_samples(const struct made_up *made, const char *stack, uint64_t hits)
{
    builder_sample(made->builder,
                   &(struct sample){made->thread, made_up_frame(made, stack), NO_ID, made->cpu,
                                    sampled_amount(hits, hits * PERIOD_NS)});
}

/* Counts the last call of the stack: in its arc, and with hooks in its context too. */
static inline void made_up_calls(const struct made_up *made, const char *stack, uint64_t calls)
{
    const uint32_t frame = made_up_frame(made, stack);
    builder_thread_calls(made->builder, calls);
    builder_calls(made->builder, builder_profile(made->builder)->frames.items[frame].site,
                  (struct counts){calls, made->has_stack, calls, .callee_seqs = calls});
    if (made->has_stack)
        builder_fact(made->builder, FACT_CONTEXT, &(struct context){made->thread, frame, calls});
}

static inline void made_up_save(const struct made_up *made, const char *path)
{
    struct error error;
    struct profile *profile = builder_finish(made->builder, &error);
    struct output bytes = {0};
    merged_write(profile, &bytes);
    save_bytes(path, bytes.bytes, bytes.size);
    output_free(&bytes);
    profile_free(profile);
}

static inline void ignore_warning(const char *message)
{
    (void)message;
}

/* What cprof-report prints for a command line, with each run of spaces made one. Valid until the
 * next call. */
static inline const char *report_of(const char *command)
{
    static struct output text;
    char *words = format_string("cprof-report --brief %s", command);
    ARRAY(char *) argv = {0};
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        array_push(&argv, word);
    struct options options;
    struct error error;
    if (!options_parse(&options, (int)argv.count, argv.items, &error))
        give_up(&error);
    struct profile *profile = load((struct load_options){
        words_of(options.paths), .threads = words_of(options.threads),
        .events = words_of(options.events), .diff = options.diff, .site_lines = true});
    struct rows rows;
    rows_choose(&rows, &options, profile);
    rows.request.style = (struct style){options.format->write == write_csv, .brief = true};
    rows.request.warn = ignore_warning;
    struct output raw = {0};
    if (!options.format->write(&raw, &rows.request, &error))
        give_up(&error);
    text.size = 0;
    for (size_t i = 0; i < raw.size; i++)
        if (raw.bytes[i] != ' ' || (i && raw.bytes[i - 1] != ' ' && raw.bytes[i - 1] != '\n'))
            put_char(&text, raw.bytes[i]);
    output_free(&raw);
    rows_free(&rows);
    profile_free(profile);
    options_free(&options);
    free((void *)argv.items);
    free(words);
    return output_text(&text);
}

static inline bool report_has(const char *command, const char *part)
{
    const char *text = report_of(command);
    if (!strstr(text, part))
        fprintf(stderr, "%s printed:\n%s\n", command, text);
    return strstr(text, part) != NULL;
}
