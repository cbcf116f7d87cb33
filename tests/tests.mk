# `make test` is the quick suite, `make test-all` is CI's, and `make test-matrix` runs every case in
# every mode. See tests/README.md.
#
#   TESTS='fork* unit/map'   only these (shell patterns)
#   MODES='clang-O0-pg'      in these modes instead of their own
#   STRICT=1                 a skip for a missing program is a failure
#   SLOWEST=20               print the tests and jobs that took the most CPU time

TEST_HELPERS := $(addprefix $(BUILD)/tests/bin/,confine json limit perf_allowed)
UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_ENVIRONMENT = BUILD='$(BUILD)' CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
                   MODES='$(MODES)' STRICT='$(STRICT)'

.PHONY: test test-all test-matrix test-helpers test-programs test-variants portable-runtime

test-helpers: $(TEST_HELPERS)

test-programs: all $(TEST_HELPERS) $(UNIT_PROGRAMS)

test: test-programs
	@set -f; $(TEST_ENVIRONMENT) sh tests/run $(TESTS)

test-matrix: export MATRIX := 1
test-all test-matrix: test-programs test-variants
	@set -f; $(TEST_ENVIRONMENT) ALL=1 sh tests/run $(TESTS)

# $(call cross_runtime,NAME,COMPILER). Without the compiler, the cases that need it skip.
cross_runtime = if command -v $(2) >/dev/null; then \
                    $(MAKE) BUILD=$(BUILD)/variants/$(1) CC=$(2) CFLAGS='-O2 -g' runtime; fi

SANITIZED := $(BUILD)/variants/sanitized
SANITIZER_FLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

PORTABLE_BUILD := $(BUILD)/variants/portable

portable-runtime:
	$(MAKE) BUILD=$(PORTABLE_BUILD) PORTABLE=1 runtime

# The other builds that modes name: three of the runtime, and one of the reporter.
test-variants: portable-runtime
	+$(call cross_runtime,musl,musl-gcc)
	+$(call cross_runtime,aarch64,aarch64-linux-gnu-gcc)
	$(MAKE) BUILD=$(SANITIZED) CFLAGS='$(SANITIZER_FLAGS)' $(SANITIZED)/bin/cprof-report \
	    $(UNIT_PROGRAMS:$(BUILD)/%=$(SANITIZED)/%)

$(BUILD)/tests/bin/json: tests/support/json_parse.c tests/support/json_parse.h

# Cases start these thousands of times, so they take none of the CFLAGS of a sanitizer build.
$(BUILD)/tests/bin/%: tests/support/%.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) -O1 -g -o $@ $(filter %.c,$^)

$(BUILD)/tests/unit/%: tests/unit/%.c $(TOOLS_ARCHIVE)
	@mkdir -p $(@D)
	$(CC) $(TOOLS_FLAGS) -Itests $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -MMD -MP \
	    -o $@ $< $(TOOLS_ARCHIVE)

# Those of the runtime take what they need of its objects, and define the rest themselves.
$(BUILD)/tests/runtime.a: $(call runtime_objects,static,$(ARCHIVE_SOURCES))
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/tests/unit/runtime_%: tests/unit/runtime_%.c $(BUILD)/tests/runtime.a
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_FLAGS) -Itests $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -MMD -MP \
	    -o $@ $< $(BUILD)/tests/runtime.a -pthread \
	    -Wl,--defsym,cprof_zeros_start=__bss_start,--defsym,cprof_zeros_end=_end

-include $(wildcard $(BUILD)/tests/unit/*.d)
