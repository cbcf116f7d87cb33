/* Costs per line of a made-up profile, in which one line is on a stack twice. */
#include "profile/source/lines.h"
#include "profile/builder/builder.h"
#include "support/unit.h"

struct maker {
    struct builder *builder;
    uint32_t event, thread, image;
    uint64_t next_address;
};

static uint32_t add_function(const struct maker *maker, const char *symbol)
{
    return builder_function(
        maker->builder,
        &(struct function){.symbol = symbol, .image = maker->image, .has_symbol = true});
}

static uint32_t add_location(struct maker *maker, uint32_t line)
{
    const struct location location = {++maker->next_address, "a.c", line, maker->image,
                                      .inlining = NO_ID};
    return builder_known_location(maker->builder, &location);
}

/* One call from `call_line`, and samples on line 90 of the callee. Returns its frame. */
static uint32_t add_call(struct maker *maker, uint32_t parent, uint32_t call_line, uint32_t callee,
                         uint64_t hits)
{
    struct builder *builder = maker->builder;
    const uint32_t caller =
        parent == NO_ID ? NO_ID : builder_profile(builder)->frames.items[parent].function;
    const uint32_t site = builder_site(builder, caller, callee, add_location(maker, call_line));
    builder_calls(builder, site, (struct counts){1, true, 1, 1, .first_seq = 1});
    const uint32_t frame = builder_frame(builder, parent, callee, site);
    builder_sample(builder, &(struct sample){maker->thread, frame, add_location(maker, 90),
                                             maker->event, sampled_amount(hits, hits)});
    return frame;
}

static struct profile *make_profile(void)
{
    static const struct load_options options = {.site_lines = true};
    struct builder *builder = builder_new(&options, (struct words){0});
    builder_begin_input(builder, "made-up");
    struct maker maker = {builder, .event = builder_event(builder, "cpu", 1, NULL)};
    maker.image =
        builder_image(builder, &(struct image){.path = "a", .flags = CPROF_MODULE_NO_FILE});
    const struct process process = {
        .program = maker.image, .hooks = CPROF_HOOKS_INSTRUMENT, .host = "", .directory = ""};
    const struct thread thread = {builder_process(builder, &process, (struct words){0}),
                                  .threads = 1, .name = ""};
    maker.thread = builder_thread(builder, &thread);

    const uint32_t top = add_function(&maker, "top"), walk = add_function(&maker, "walk");
    const uint32_t root = add_call(&maker, NO_ID, 0, top, 1);
    const uint32_t outer = add_call(&maker, root, 10, walk, 2);
    const uint32_t middle = add_call(&maker, outer, 20, walk, 4);
    add_call(&maker, middle, 20, walk, 8);
    add_call(&maker, outer, 20, add_function(&maker, "leaf"), 16);
    struct error error;
    return builder_finish(builder, &error);
}

int main(void)
{
    struct profile *profile = make_profile();
    const bool all[] = {true, true, true};
    struct line_costs costs;
    line_costs_make(&costs, profile, LINES_INNERMOST);

    struct ranked_lines lines = rank_lines(&costs, LINES_BY_WAITING, all, 0);
    if (CHECK(lines.rows.count == 2)) {
        const struct line_cost *first = lines.rows.items[0], *second = lines.rows.items[1];
        CHECK_EQUAL(first->line, 10);
        CHECK_EQUAL(line_amounts(&costs, first->waiting)->hits, 2 + 4 + 8 + 16);
        CHECK(!first->other_callees);
        CHECK_EQUAL(second->line, 20);
        CHECK_EQUAL(line_amounts(&costs, second->waiting)->hits, 4 + 8 + 16);
        CHECK_EQUAL(second->calls, 3);
        CHECK_STRING(profile->functions.items[second->callee].name, "leaf");
        CHECK(second->other_callees);
    }
    array_free(&lines.rows);

    lines = rank_lines(&costs, LINES_BY_SELF, all, 2);
    CHECK_EQUAL(lines.left_out, 1);
    CHECK_EQUAL(line_amounts(&costs, lines.rows.items[0]->self)->hits, 16);
    CHECK_EQUAL(line_amounts(&costs, lines.rows.items[1]->self)->hits, 2 + 4 + 8);
    array_free(&lines.rows);
    line_costs_free(&costs);
    profile_free(profile);
    return unit_finish();
}
