/* Contexts and samples as one tree: joined, filtered, inverted, compared and exported. */
#include "profile/analysis/diff.h"
#include "support/made_up.h"

/* `left` and `right` reach `leaf` through `shared`. Each thread takes one of them. */
static void save_paths(const char *path, bool left_first, uint64_t left_leaves)
{
    struct made_up made = made_up_start(CPROF_HOOKS_INSTRUMENT);
    for (uint32_t tid = 1; tid <= 2; tid++) {
        made_up_thread(&made, tid);
        made_up_calls(&made, "main", 1);
        if ((tid == 1) == left_first) {
            made_up_calls(&made, "main;left", 1);
            made_up_calls(&made, "main;left;shared", 3);
            made_up_calls(&made, "main;left;shared;leaf", left_leaves);
        } else {
            made_up_calls(&made, "main;right", 1);
            made_up_calls(&made, "main;right;shared", 7);
            made_up_calls(&made, "main;right;shared;leaf", 280);
            made_up_samples(&made, "main;right;shared;leaf", 10);
        }
    }
    made_up_save(&made, path);
}

static void contexts_are_counted_apart(void)
{
    save_paths("one", true, 12);
    save_paths("other", false, 12);
    static const char folded[] =
        "main 2\nmain;left 1\nmain;left;shared 3\nmain;left;shared;leaf 12\n"
        "main;right 1\nmain;right;shared 7\nmain;right;shared;leaf 280\n";
    CHECK_STRING(report_of("--format folded --event calls one"), folded);
    CHECK_STRING(report_of("--format folded --event call_seqs other"), folded);
    CHECK_STRING(report_of("--format folded one"), "main;right;shared;leaf 40000\n");
    CHECK_STRING(report_of("--format folded --event calls --function left --thread 1 one one"),
                 "main;left 2\nmain;left;shared 6\nmain;left;shared;leaf 24\n");
    CHECK(report_has("--tree one", " 3 15 └ shared\n"));
    CHECK(report_has("--tree --event calls one", "94.1% 1 288 ├ right\n"));
    CHECK(report_has("--tree --format json one", "\"calls\": 7, \"call_seqs\": 287"));
    CHECK(report_has("--format svg --event calls one", "calls 280, call_seqs 280"));

    CHECK(report_has("--inverted --event calls one", "95.4% 292 292 leaf\n"));
    CHECK(report_has("--inverted --event calls one", "3.9% 12 12 └ left\n"));
    CHECK_STRING(report_of("--format folded --inverted one"), "leaf;shared;right;main 40000\n");
}

static void changes_are_found_by_context(void)
{
    save_paths("grown", false, 512);
    CHECK(report_has("--tree --diff one other", "No context changed."));
    CHECK(report_has("--tree --diff one grown", "12 512 +500 +500 └ leaf\n"));
    CHECK(!strstr(report_of("--tree --diff one grown"), "right"));
    CHECK(report_has("--tree --format json --diff one grown", "\"base\": {\"calls\": 12,"));
    struct profile *profile = load((struct load_options){WORDS("grown"), .diff = "one"});
    struct error reason;
    CHECK_EQUAL(profile_gate(profile, (struct words){0}, 10, &reason), GATE_FAILED);
    CHECK(strstr(reason.message, "from 12 to 512 calls, is main > left > shared > leaf"));
    profile_free(profile);
}

static void save_sorting(const char *path, bool is_sampled)
{
    struct made_up made = made_up_start(CPROF_HOOKS_INSTRUMENT);
    made_up_calls(&made, "main", 1);
    made_up_calls(&made, "main;compare", 50);
    made_up_calls(&made, "main;compare;key", 100);
    made_up_calls(&made, "main;ping", 2);
    made_up_calls(&made, "main;ping;pong", 2);
    if (is_sampled) {
        made_up_samples(&made, "main;_qsort;_merge;compare", 1);
        made_up_samples(&made, "main;_qsort;_merge;_insert;compare;key", 2);
        made_up_samples(&made, "main;_qsort;_merge;_insert", 4);
        made_up_samples(&made, "main;ping;pong;ping", 8);
    }
    made_up_save(&made, path);
}

static void samples_land_on_their_contexts(void)
{
    save_sorting("sampled", true);
    save_sorting("quick", false);
    CHECK_STRING(report_of("--format folded sampled"),
                 "main;_qsort;_merge;_insert 16000\nmain;_qsort;_merge;compare 4000\n"
                 "main;_qsort;_merge;compare;key 8000\nmain;ping 32000\n");
    CHECK(report_has("--tree sampled", " 50 150 └ compare\n"));
    CHECK(report_has("--tree sampled", " - - └ _qsort\n"));
    CHECK(report_has("--format folded --event calls sampled", "\nmain;compare;key 100\n"));
    CHECK(report_has("--tree --diff quick sampled", "No context changed."));

    struct profile *profile = load((struct load_options){.paths = WORDS("sampled")});
    CHECK(arc_of(profile, "main", "compare").is_indirect);
    CHECK_EQUAL(hits_of(profile, arc_of(profile, "main", "compare").total), 3);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "_insert").total), 6);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "main").total), 15);
    profile_free(profile);
    CHECK(report_has("--call-graph sampled", " 50 50 main [1] (indirect)\n"));
    CHECK(report_has("--format gprof sampled", "\n0.00 0.00 50/50 main ["));
    CHECK(report_has("--format dot sampled", "50 calls\", style=dashed"));
}

/* A deep tree stays narrow, and inverted, its first function leaves rows for the others. */
static void deep_stacks_stay_readable(void)
{
    struct made_up made = made_up_start(0);
    struct output stack = {0};
    for (int depth = 0; depth < 300; depth++)
        put_format(&stack, "_f%d;", depth);
    put_string(&stack, "_hot");
    made_up_samples(&made, output_text(&stack), 90);
    made_up_samples(&made, "_f0;_cool", 10);
    made_up_save(&made, "deep");
    output_free(&stack);
    CHECK(report_has("--tree --top 0 deep", "│ _hot\n"));
    CHECK(report_has("--tree --top 0 deep", "└ _cool\n"));
    CHECK(report_has("--inverted --top 20 deep", " _cool\n"));
}

int main(void)
{
    contexts_are_counted_apart();
    changes_are_found_by_context();
    samples_land_on_their_contexts();
    deep_stacks_stay_readable();
    return unit_finish();
}
