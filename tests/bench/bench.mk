# make bench: prints the table that README.md, here, explains.
#
#   SECTIONS='calls interpreter'   only these (files in sections/)
#   RUNS=5                         of each build, at least
#   BUILDS='gcc-pg gcc-lean'       only these, beside the plain one (names in builds.sh)
#   TRACERS=no                     without uftrace and callgrind, which are slow
#
# A program is WORKLOAD/COMPILER-HOOKS.LINK. HOOKS is `plain` or ends a bench_hooks_ variable; LINK is
# one of the rules in bench_workload. Its object is kept, so a new runtime only relinks.

SECTIONS ?= $(sort $(basename $(notdir $(wildcard tests/bench/sections/*.sh))))
DUKTAPE ?= /usr/share/duktape
BENCH ?= $(BUILD)/bench
WORKLOADS := tests/bench/workloads

.PHONY: bench
bench: all test-helpers $(BENCH)/measure
	@BUILD='$(BUILD)' BENCH='$(BENCH)' DUKTAPE='$(DUKTAPE)' RUNS='$(RUNS)' BUILDS='$(BUILDS)' \
	    TRACERS='$(TRACERS)' sh tests/bench/run.sh $(SECTIONS)

$(BENCH)/measure $(BENCH)/generate: $(BENCH)/%: tests/bench/%.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) -O2 -o $@ $<

$(BENCH)/empty_hooks.o: tests/bench/empty_hooks.c
	@mkdir -p $(@D)
	gcc -O2 -c -o $@ $<

$(BENCH)/large.c: $(BENCH)/generate
	$< 50000 >$@
$(BENCH)/small.c: $(BENCH)/generate
	$< 5000 >$@

$(DUKTAPE)/duktape.c:
	@echo "The interpreter needs Duktape's source: install duktape-dev, or set DUKTAPE." >&2
	@false

bench_hooks_pg := -pg
bench_hooks_instrument := -finstrument-functions
bench_hooks_after := -finstrument-functions-after-inlining
bench_hooks_excluded = -finstrument-functions $(shell cat $(BENCH)/excluded.flags)
$(BENCH)/interpreter/gcc-excluded.o: $(BENCH)/excluded.flags

bench_is_cxx = $(wildcard $(WORKLOADS)/$(notdir $(@D)).cc)
bench_compiler = $(if $(filter gcc-%,$*),$(if $(bench_is_cxx),g++,gcc),clang$(if $(bench_is_cxx),++))
bench_hooks = $(bench_hooks_$(lastword $(subst -, ,$*)))
bench_link = $(bench_compiler) $(filter -pg,$(bench_hooks)) -pthread -o $@ $<
BENCH_FLAGS := -O2 -g

$(BENCH)/interpreter/%: BENCH_FLAGS := -O2 -g -I$(DUKTAPE)
$(BENCH)/interpreter/%: BENCH_LIBRARIES := -lm
$(BENCH)/containers/%: bench_hooks_instrument += -finstrument-functions-exclude-file-list=/usr/include
# Optimising would take many minutes, and inline the arcs away.
$(BENCH)/large/% $(BENCH)/small/%: BENCH_FLAGS := -O0 -g
$(BENCH)/large/gcc-pg.alone: BENCH_LIBRARIES := tests/bench/padding.c -DBYTES='"10000000"'
$(BENCH)/small/gcc-pg.alone: BENCH_LIBRARIES := tests/bench/padding.c -DBYTES='"1000000"'

# bench_workload NAME, SOURCES
define bench_workload
.PRECIOUS: $(BENCH)/$(1)/%.o
$(BENCH)/$(1)/%.o: $(2)
	@mkdir -p $$(@D)
	$$(bench_compiler) $$(BENCH_FLAGS) $$(bench_hooks) -r -nostdlib -o $$@.new $(2)
	@mv $$@.new $$@
$(BENCH)/$(1)/%.alone: $(BENCH)/$(1)/%.o
	$$(bench_link) $$(BENCH_LIBRARIES)
$(BENCH)/$(1)/%.empty: $(BENCH)/$(1)/%.o $(BENCH)/empty_hooks.o
	$$(bench_link) $(BENCH)/empty_hooks.o $$(BENCH_LIBRARIES)
$(BENCH)/$(1)/%.cprof: $(BENCH)/$(1)/%.o $(BUILD)/lib/cprof-hooks.o $(BUILD)/lib/libcprof.so.1
	$$(bench_link) $$(BENCH_LIBRARIES) -L$(BUILD)/lib -Wl,-rpath,'$(abspath $(BUILD))/lib' -lcprof
$(BENCH)/$(1)/%.portable: $(BENCH)/$(1)/%.o portable-runtime
	$$(bench_link) $$(BENCH_LIBRARIES) -L$(PORTABLE_BUILD)/lib \
	    -Wl,-rpath,'$(abspath $(PORTABLE_BUILD))/lib' -lcprof
endef

$(foreach source,$(filter-out %/interpreter.c,$(wildcard $(WORKLOADS)/*.c $(WORKLOADS)/*.cc)), \
    $(eval $(call bench_workload,$(basename $(notdir $(source))),$(source))))
$(foreach name,large small,$(eval $(call bench_workload,$(name),$(BENCH)/$(name).c)))
$(eval $(call bench_workload,interpreter,$(WORKLOADS)/interpreter.c $(DUKTAPE)/duktape.c))

# A section's own flags and rules.
-include $(wildcard tests/bench/sections/*.mk)
