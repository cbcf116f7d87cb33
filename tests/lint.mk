# make lint: every check that needs only the source. Each file has a stamp per check, so -j works
# and a second run checks only what changed. LINT_PATHS narrows it to some files or folders.

LINT_PATHS ?= runtime tools include tests examples .ci
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
TSC ?= tsc

LINT := $(BUILD)/lint
FROZEN := tests/compat/hooks/%
LINT_FILES := $(filter-out $(FROZEN),$(sort $(shell find $(LINT_PATHS) -type f 2>/dev/null)))
# A machine's own files are checked as for that machine. Only x86-64 hosts have the cross compiler.
OTHER_MACHINE := $(if $(filter aarch64,$(ARCH)),$(shell find runtime -path '*/x86_64/*'))
LINT_C := $(filter-out $(OTHER_MACHINE),$(filter %.c,$(LINT_FILES)))
LINT_FORMATTED := $(filter %.c %.h %.cc %.cpp,$(LINT_FILES))
LINT_SCRIPTS := $(filter %.sh %.bash tests/run .ci/run,$(LINT_FILES))
LINT_PAGES := $(filter %.1 %.3 %.5,$(LINT_FILES))
LINT_PAGE_CODE := $(filter tools/%,$(filter %.js %.d.ts,$(LINT_FILES)))
LINT_NODE_CODE := $(filter tests/support/%.js,$(LINT_FILES))

.PHONY: lint lint-layers lint-format lint-types lint-tidy lint-scripts lint-pages
lint: lint-format lint-types lint-scripts lint-pages lint-layers lint-tidy
lint-format: $(LINT_FORMATTED:%=$(LINT)/%.format)
lint-types: $(LINT_C:%=$(LINT)/%.types) $(if $(LINT_PAGE_CODE),$(LINT)/page.types) \
            $(if $(LINT_NODE_CODE),$(LINT)/node.types)
lint-tidy: $(LINT_C:%=$(LINT)/%.tidy)
lint-scripts: $(LINT_SCRIPTS:%=$(LINT)/%.shellcheck)
lint-pages: $(LINT_PAGES:%=$(LINT)/%.mandoc)

# The objects show calls that no include does, as from assembly.
lint-layers: $(if $(filter runtime,$(LINT_PATHS)),lint-runtime-layers) \
             $(if $(filter tools,$(LINT_PATHS)),lint-tools-layers)
lint-runtime-layers: $(SHARED_OBJECTS)
	@sh tests/layers.sh runtime $^
lint-tools-layers: $(TOOLS_OBJECTS)
	@sh tests/layers.sh tools $^

# Where several patterns match, the longest wins.
$(LINT)/%: LINT_FLAGS = $(TOOLS_FLAGS) -Itests -Itests/support
$(LINT)/runtime/%: LINT_FLAGS = $(RUNTIME_FLAGS)
$(LINT)/tests/unit/runtime_%: LINT_FLAGS = $(RUNTIME_FLAGS) -Itests
$(LINT)/tests/programs/seccomp_agrees%: LINT_FLAGS = $(RUNTIME_FLAGS) -Itests
$(LINT)/tests/bench/%: LINT_FLAGS = $(TOOLS_FLAGS) -isystem $(DUKTAPE)

lint_target = $(if $(findstring /aarch64/,$<),aarch64-linux-gnu)
LINT_TYPES = -fsyntax-only $(LINT_FLAGS) $(WARNINGS) -Wconversion -Werror
stamp = mkdir -p $(@D) && touch $@

$(LINT)/%.format: % .clang-format
	$(CLANG_FORMAT) --dry-run --Werror $<
	@$(stamp)

$(LINT)/%.c.types: %.c | $(GENERATED)
	@mkdir -p $(@D)
	@echo "gcc, clang -fsyntax-only $<"
	@$(addsuffix -,$(lint_target))gcc $(LINT_TYPES) -MMD -MP -MF $@.d -MT $@ $<
	@clang $(addprefix --target=,$(lint_target)) $(LINT_TYPES) $<
	@$(stamp)

TSC_FLAGS := --allowJs --checkJs --strict --noEmit --target es2022 --lib es2022,dom,dom.iterable

$(LINT)/page.types: $(LINT_PAGE_CODE)
	$(TSC) $(TSC_FLAGS) $^
	@$(stamp)

# Needs `npm install --global @types/node`.
$(LINT)/node.types: $(LINT_NODE_CODE)
	$(TSC) $(TSC_FLAGS) --module node16 --skipLibCheck --types node \
	    --typeRoots "$$(npm root --global)/@types" $^
	@$(stamp)

# The type check's stamp stands for the file's headers.
$(LINT)/%.c.tidy: %.c $(LINT)/%.c.types $(wildcard .clang-tidy */.clang-tidy */*/.clang-tidy)
	@echo "$(CLANG_TIDY) $<"
	@$(CLANG_TIDY) --quiet $< -- $(addprefix --target=,$(lint_target)) $(LINT_FLAGS) -fno-caret-diagnostics
	@$(stamp)

$(LINT)/%.shellcheck: % $(wildcard tests/lib.sh)
	shellcheck --external-sources $<
	@$(stamp)

# Which other manuals are installed is no fault of a page.
$(LINT)/%.mandoc: %
	@echo "mandoc -Tlint $<"
	@! mandoc -Tlint $< 2>&1 | grep -v -e 'referenced manual not found' -e 'mandoc\.db'
	@$(stamp)

-include $(wildcard $(LINT_C:%=$(LINT)/%.types.d))
