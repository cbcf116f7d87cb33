# The unwinder's tests are built from the runtime's sources rather than the reporter's.

$(FUZZ_BUILD)/bin/unwind: tests/fuzz/unwind.c $(filter-out %/tables.c,$(wildcard runtime/unwind/*.c)) \
        $(addprefix runtime/arch/$(ARCH)/,decode.c stack_effect.c) $(wildcard runtime/unwind/*.h include/*.h)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(RUNTIME_FLAGS) -Itests $(FUZZ_CFLAGS) -fsanitize=fuzzer -o $@ $(filter %.c,$^)

$(LINT)/tests/fuzz/unwind%: LINT_FLAGS = $(RUNTIME_FLAGS) -Itests
$(LINT)/tests/programs/unwind_%: LINT_FLAGS = $(RUNTIME_FLAGS) -Itests
