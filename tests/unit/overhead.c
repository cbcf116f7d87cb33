/* The time that cprof takes to set up is not the cost of calls, nor a sign of slow sampling. */
#include "support/made_up.h"

static void save(const char *path, uint32_t hooks, uint64_t overhead_hits, uint64_t setup_ns)
{
    struct made_up made = made_up_start(hooks);
    made_up_calls(&made, "main", 1);
    made_up_calls(&made, "main;tiny", 999999);
    made_up_samples(&made, "main", 100);
    made_up_samples(&made, "main;tiny", 1);
    if (hooks == CPROF_HOOKS_PG)
        builder_event(made.builder, "heap-bytes", 0, NULL);
    builder_overhead(made.builder, made.thread, made.cpu,
                     sampled_amount(overhead_hits, overhead_hits * PERIOD_NS + setup_ns));
    made_up_save(&made, path);
}

int main(void)
{
    save("slow-start", CPROF_HOOKS_PATCH, 10, 2500000000);
    CHECK(report_has("slow-start", "one every 4.00 ms; 2.54 s"));
    CHECK(!strstr(report_of("slow-start"), "distort"));
    CHECK(report_has("--overhead slow-start", "about 2.50 s to set up"));
    CHECK(report_has("--overhead slow-start", " 40.0 ns a call"));
    CHECK(report_has("--overhead slow-start", " 40.0 ms tiny"));

    save("dear-hooks", CPROF_HOOKS_PG, 50, 0);
    CHECK(report_has("dear-hooks", "large enough to distort"));
    CHECK(report_has("--overhead dear-hooks", "CPU time: 200 ns a call"));
    CHECK(report_has("--overhead dear-hooks", "gives up call_seqs"));
    CHECK(report_has("--overhead dear-hooks", "includes the cost of recording the heap"));
    return unit_finish();
}
