/* Calls that are only a lower bound are marked wherever they are shown, and prove nothing. */
#include "profile/analysis/diff.h"
#include "support/made_up.h"

static void save_counts(const char *path, uint64_t whole_calls, bool has_bound)
{
    struct made_up made = made_up_start(CPROF_HOOKS_PATCH);
    made_up_calls(&made, "main", 1);
    made_up_calls(&made, "main;whole", whole_calls);
    made_up_calls(&made, "main;tiny", 1200);
    made_up_samples(&made, "main;tiny", 30);
    if (has_bound)
        builder_calls_inexact(made.builder, made_up_function(&made, "tiny"));
    made_up_save(&made, path);
}

static enum verdict gate(const char *path, const char *base, struct words functions)
{
    struct profile *profile = load((struct load_options){WORDS(path), .diff = base});
    struct error reason;
    const enum verdict verdict = profile_gate(profile, functions, 1, &reason);
    profile_free(profile);
    return verdict;
}

int main(void)
{
    save_counts("bound", 10, true);
    save_counts("exact", 10, false);
    save_counts("grown", 99, true);
    CHECK(report_has("bound", " ≥1,200 tiny\n")); /* With no time per call. */
    CHECK(report_has("bound", "Calls ≥1,211"));
    CHECK(report_has("bound", "The calls of 1 function, tiny, are a lower bound"));
    CHECK(report_has("bound exact", " ≥2,400 tiny\n"));
    CHECK(!strstr(report_of("exact"), "≥"));
    CHECK(report_has("--call-graph bound", " ≥1,200 tiny ["));
    CHECK(report_has("--diff exact bound", " 1,200 ≥1,200 0 "));
    CHECK(report_has("--format json bound", "\"calls\": 1200, \"calls_exact\": false"));
    CHECK(report_has("--format json bound", "\"calls\": 10, \"calls_exact\": true"));
    CHECK(report_has("--format csv bound", ",image,calls_exact\r\n"));
    CHECK(report_has("--format csv bound", ",tiny,,,,false\r\n"));
    CHECK(report_has("--format csv exact", ",image\r\n"));
    CHECK(report_has("--format dot bound", "≥1,200 calls"));
    CHECK(report_has("--format callgrind bound", "desc: Note: The calls of 1 function"));
    save_counts("busy", 90000000, false);
    CHECK(report_has("--overhead busy", "cprof-run --count=GLOBS"));

    CHECK_EQUAL(gate("bound", "exact", WORDS("whole")), GATE_PASSED);
    CHECK_EQUAL(gate("grown", "exact", WORDS("whole")), GATE_FAILED);
    CHECK_EQUAL(gate("exact", "exact", WORDS("tiny")), GATE_PASSED);
    CHECK_EQUAL(gate("bound", "exact", WORDS("tiny")), GATE_NO_EVIDENCE);
    CHECK_EQUAL(gate("exact", "bound", WORDS("*")), GATE_NO_EVIDENCE);
    CHECK_EQUAL(gate("grown", "bound", WORDS("*")), GATE_FAILED);
    CHECK_EQUAL(gate("grown", "bound", (struct words){0}), GATE_FAILED);
    return unit_finish();
}
