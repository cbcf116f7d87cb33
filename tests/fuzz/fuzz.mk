# `make fuzz` drives each tests/fuzz/NAME.c with libFuzzer, under ASan and UBSan, several under -j.
# NAME.seeds.sh, if there is one, fills the folder that it is given with first inputs. What a run
# learns stays in $(BUILD)/fuzz/NAME.corpus, and an input that fails in $(BUILD)/fuzz/NAME-*.
#
#   FUZZ_TARGETS='elf dwarf'   only these
#   FUZZ_SECONDS=600           for each

FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
# Reading the C library's debug information for each input would leave little time for fuzzing.
FUZZ_CPPFLAGS := -DSYSTEM_DEBUG_DIR=\"/nonexistent\"
FUZZ_OPTIONS ?= -timeout=10 -rss_limit_mb=2048 -malloc_limit_mb=512 -max_len=131072

FUZZ_RUNS := $(FUZZ_TARGETS:%=fuzz-run-%)

.PHONY: fuzz fuzz-archive $(FUZZ_RUNS)

fuzz: $(FUZZ_RUNS)

$(FUZZ_RUNS): fuzz-run-%: $(FUZZ_BUILD)/bin/% $(FUZZ_BUILD)/%.corpus
	@$< $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ_BUILD)/$*- \
	    $(FUZZ_BUILD)/$*.corpus >$(FUZZ_BUILD)/$*.log 2>&1 || { tail -n 60 $(FUZZ_BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(FUZZ_BUILD)/$*.log)"

fuzz-archive:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' CPPFLAGS='$(FUZZ_CPPFLAGS)' \
	    $(FUZZ_BUILD)/tools/libtools.a

$(FUZZ_BUILD)/bin/%: tests/fuzz/%.c fuzz-archive
	@mkdir -p $(@D)
	$(FUZZ_CC) $(TOOLS_FLAGS) -Itests $(FUZZ_CFLAGS) -fsanitize=fuzzer -o $@ $< \
	    $(FUZZ_BUILD)/tools/libtools.a

$(FUZZ_BUILD)/%.corpus: | all
	rm -rf $@.new && mkdir -p $@.new
	if [ -f tests/fuzz/$*.seeds.sh ]; then BUILD='$(abspath $(BUILD))' CC='$(CC)' \
	    sh tests/fuzz/$*.seeds.sh $(abspath $@.new); fi
	mv $@.new $@
