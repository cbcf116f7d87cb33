# `make test` is the quick suite; `make test-all` runs every case in every mode. See tests/README.md.
#
#   TESTS='fork* unit/map'   only these (shell patterns)
#   MODES='clang-O0-pg'      in these modes instead of their own
#   STRICT=1                 a skip for a missing program is a failure

TEST_HELPERS := $(BUILD)/tests/bin/json $(BUILD)/tests/bin/limit
UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_ENVIRONMENT = BUILD='$(BUILD)' CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
                   MODES='$(MODES)' STRICT='$(STRICT)'

.PHONY: test test-helpers

test-helpers: $(TEST_HELPERS)

test: all $(TEST_HELPERS) $(UNIT_PROGRAMS)
	@set -f; $(TEST_ENVIRONMENT) sh tests/run $(TESTS)

$(BUILD)/tests/bin/json: tests/support/json_parse.c tests/support/json_parse.h

# Cases start these thousands of times, so they take none of the CFLAGS of a sanitizer build.
$(BUILD)/tests/bin/%: tests/support/%.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) -O1 -g -o $@ $(filter %.c,$^)

$(BUILD)/tests/unit/%: tests/unit/%.c $(TOOLS_ARCHIVE)
	@mkdir -p $(@D)
	$(CC) $(TOOLS_FLAGS) -Itests $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -MMD -MP \
	    -o $@ $< $(TOOLS_ARCHIVE)

-include $(wildcard $(BUILD)/tests/unit/*.d)
