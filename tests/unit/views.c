/* The text views of a made-up profile, whose samples are therefore known, to the letter. */
#include "export/formats.h"
#include "profile/analysis/diff.h"
#include "profile/builder/builder.h"
#include "report/rows.h"
#include "support/unit.h"

enum { PERIOD_NS = 4000000 };

struct maker {
    struct builder *builder;
    uint32_t cpu, thread, program, libc;
};

static uint32_t add_function(struct maker *maker, const char *symbol, const char *unit,
                             uint32_t image)
{
    return builder_function(
        maker->builder,
        &(struct function){.symbol = symbol, .unit = unit, .image = image, .has_symbol = true});
}

/* Calls from the function of frame `parent`, with samples in them. Returns their frame. */
static uint32_t add_calls(struct maker *maker, uint32_t parent, uint32_t callee, uint64_t calls,
                          uint64_t seqs, uint64_t hits)
{
    struct builder *builder = maker->builder;
    uint32_t caller =
        parent == NO_ID ? NO_ID : builder_profile(builder)->frames.items[parent].function;
    uint32_t site = builder_site(builder, caller, callee, NO_ID);
    if (calls)
        builder_calls(builder, site, (struct counts){calls, true, seqs, seqs, .first_seq = 1});
    uint32_t frame = builder_frame(builder, parent, callee, site);
    if (hits)
        builder_sample(builder, &(struct sample){maker->thread, frame, NO_ID, maker->cpu,
                                                 sampled_amount(hits, hits * PERIOD_NS)});
    return frame;
}

static struct profile *make_profile(uint64_t dear_calls, uint64_t dear_hits)
{
    static const struct load_options options;
    static const char *const command[] = {"./prog", "two words"};
    struct builder *builder = builder_new(&options, (struct words){0});
    builder_begin_input(builder, "made-up");
    struct maker maker = {builder, .cpu = builder_event(builder, "cpu", PERIOD_NS, NULL)};
    builder_event(builder, "cycles", 0, "no counters");
    maker.program = builder_image(
        builder,
        &(struct image){.path = "prog", .flags = CPROF_MODULE_NO_FILE | CPROF_MODULE_PROGRAM});
    maker.libc =
        builder_image(builder, &(struct image){.path = "libc.so", .flags = CPROF_MODULE_NO_FILE});
    uint64_t cpu_ns = (dear_hits + 44) * PERIOD_NS, calls = dear_calls + 4;
    struct process process = {.pid = 7,
                              .program = maker.program,
                              .hooks = CPROF_HOOKS_INSTRUMENT,
                              .host = "",
                              .directory = "",
                              .wall_ns = 2000000000,
                              .cpu_ns = cpu_ns};
    struct thread thread = {builder_process(builder, &process, (struct words){command, 2}),
                            .tid = 1007,
                            .threads = 1,
                            .name = "prog",
                            .calls = calls,
                            .cpu_ns = cpu_ns,
                            .calls_known = true};
    maker.thread = builder_thread(builder, &thread);
    builder_overhead(builder, maker.thread, maker.cpu, sampled_amount(4, 4ULL * PERIOD_NS));

    uint32_t work = add_function(&maker, "work", NULL, maker.program);
    uint32_t top =
        add_calls(&maker, NO_ID, add_function(&maker, "main", NULL, maker.program), 1, calls, 0);
    uint32_t cheap =
        add_calls(&maker, top, add_function(&maker, "step", "cheap.c", maker.program), 1, 2, 0);
    uint32_t dear = add_calls(&maker, top, add_function(&maker, "step", "dear.c", maker.program), 1,
                              dear_calls + 1, 15);
    add_calls(&maker, cheap, work, 1, 1, 16);
    add_calls(&maker, dear, work, dear_calls, dear_calls, dear_hits);
    add_calls(&maker, dear, add_function(&maker, "memset", NULL, maker.libc), 0, 0, 9);
    struct error error;
    return builder_finish(builder, &error);
}

/* The text after the header, or with no view the header. */
static void check_report(const struct profile *profile, const char *flags, const char *expected)
{
    char *words = format_string("cprof-report -b %s", flags), *rest = NULL;
    ARRAY(char *) arguments = {0};
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        array_push(&arguments, word);
    struct options options;
    struct error error;
    CHECK(options_parse(&options, (int)arguments.count, arguments.items, &error));
    struct rows rows;
    rows_choose(&rows, &options, profile);
    rows.request.style.brief = true;
    struct output out = {0};
    CHECK(write_text(&out, &rows.request, &error));
    const char *body = strstr(output_text(&out), "\n\n");
    CHECK_STRING(body ? body + 2 : out.bytes, expected);
    output_free(&out);
    rows_free(&rows);
    options_free(&options);
    array_free(&arguments);
    free(words);
}

/* clang-format off */
int main(void)
{
    struct profile *profile = make_profile(1000000, 360);
    check_report(profile, "-P -Q",
        "Command   ./prog 'two words'\n"
        "Run       2.00 s wall, 1.62 s CPU, 1 thread, finished\n"
        "Calls     1,000,004, counted by instrument-functions\n"
        "cpu       1.62 s in 404 samples, one every 4.00 ms; 16.0 ms (1.0%) was cprof's overhead\n"
        "cycles    unavailable: no counters\n");
    check_report(profile, "--flat",
        "Flat profile\n"
        "\n"
        "----- self -----  ----- total -----                        --- per call ---\n"
        "    %     ms           %     ms          calls  call_seqs     self    total  function\n"
        "94.0%  1,504 ±78   94.0%  1,504 ±78  1,000,001  1,000,001  1.50 us  1.50 us  work\n"
        " 3.8%     60 ±15   96.0%  1,536 ±78          1  1,000,001  60.0 ms   1.54 s  step (dear.c)\n"
        " 2.3%     36 ±12       -      -              -          -                    memset\n"
        " 0.0%      0      100.0%  1,600 ±80          1  1,000,004            1.60 s  main\n"
        " 0.0%      0        4.0%     64 ±16          1          2           64.0 ms  step (cheap.c)\n");
    check_report(profile, "--call-graph --function step",
        "Call graph\n"
        "\n"
        "       ---- total -----    self   children\n"
        "index      %     ms      ms         ms          calls  call_seqs  function\n"
        "------------------------------------------------------------------------------------\n"
        "       96.0%  1,536 ±78                             1  1,000,001      main\n"
        "[1]    96.0%  1,536 ±78  60 ±15  1,476 ±77          1  1,000,001  step (dear.c) [1]\n"
        "       90.0%  1,440 ±76                     1,000,000  1,000,000      work\n"
        "        2.3%     36 ±12                             -          -      memset\n"
        "------------------------------------------------------------------------------------\n"
        "        4.0%     64 ±16                             1          2      main\n"
        "[2]     4.0%     64 ±16   0         64 ±16          1          2  step (cheap.c) [2]\n"
        "        4.0%     64 ±16                             1          1      work\n");
    check_report(profile, "--tree",
        "Call tree\n"
        "\n"
        "----- total -----  - self --\n"
        "     %     ms         ms      function\n"
        "100.0%  1,600 ±80      0      main\n"
        " 96.0%  1,536 ±78     60 ±15  ├ step (dear.c)\n"
        " 90.0%  1,440 ±76  1,440 ±76  │ ├ work\n"
        "  2.3%     36 ±12     36 ±12  │ └ memset\n"
        "  4.0%     64 ±16      0      └ step (cheap.c)\n"
        "  4.0%     64 ±16     64 ±16    └ work\n");
    check_report(profile, "--tree --top 3",
        "Call tree\n"
        "\n"
        "----- total -----  - self --\n"
        "     %     ms         ms      function\n"
        "100.0%  1,600 ±80      0      main\n"
        " 96.0%  1,536 ±78     60 ±15  └ step (dear.c)\n"
        " 90.0%  1,440 ±76  1,440 ±76    └ work\n"
        "(3 more not shown; --top 0 shows all)\n");
    check_report(profile, "--threads",
        "Threads\n"
        "\n"
        "----- self ------\n"
        "     %     ms          calls  CPU clock  pid   tid  name\n"
        "100.0%  1,600 ±80  1,000,004     1.62 s    7  1007  prog\n");
    profile_set_base(profile, make_profile(500000, 340));
    check_report(profile, "--top 3",
        "Changes from the base\n"
        "\n"
        "calls: 500,004 -> 1,000,004, +100.00%\n"
        "cpu: 1.52 s -> 1.60 s, +5.26%, within sampling error\n"
        "\n"
        "----------- self -----------  ---------- calls -----------  call_seqs\n"
        " base  now ms  change            base        now    change     change  function\n"
        "1,424   1,504     +80 ±108 ~  500,001  1,000,001  +500,000   +500,000  work\n"
        "   60      60       0 ±22           1          1         0   +500,000  step (dear.c)\n"
        "    0       0       0               1          1         0   +500,000  main\n"
        "(2 more not shown; --top 0 shows all)\n");
    profile_free(profile);
    return unit_finish();
}
/* clang-format on */
