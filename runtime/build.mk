# libcprof. `make runtime` builds it alone; PORTABLE=1 leaves out the fast paths in assembly.
#
#   libcprof.so, libcprof.a   linker scripts: cprof-hooks.o, then one of the next two
#   libcprof.so.1             the runtime, its wrappers, and hooks for cprof-run
#   libcprof-core.a           the runtime without the wrappers that need a dynamic link

ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
SONAME := libcprof.so.1
comma := ,

RUNTIME_FLAGS := $(BASE_FLAGS) -Iruntime -DRUNTIME_IS_SHARED=0 $(if $(PORTABLE),-DPORTABLE)
# These come after the user's flags, which must not put hooks, vector registers or calls to a
# sanitizer into the hooks, nor rename the functions that are wrapped.
# One object without control-flow protection would switch it off for the whole program.
MACHINE_FLAGS_x86_64 := -fcf-protection=full
MACHINE_FLAGS_aarch64 := -mbranch-protection=standard -mno-outline-atomics
RUNTIME_CODE_FLAGS := -fPIC -fvisibility=hidden -mgeneral-regs-only -fno-lto -fno-stack-protector \
    -fno-sanitize=all -fexceptions -U_FORTIFY_SOURCE $(MACHINE_FLAGS_$(ARCH))
RUNTIME_CFLAGS = $(filter-out -pg -finstrument-functions% -fsanitize%,$(CFLAGS))

# Every C file of a layer or of a source, and the C and assembly in their folders for this machine.
sources_in = $(foreach folder,$1,$(wildcard $(folder)/*.c $(folder)/$(ARCH)/*.[cS]))
ENTRY_SOURCES := $(call sources_in,runtime/hooks)
ENTRY_SOURCES := $(filter-out $(if $(PORTABLE),%/instrument.S,%/portable.c),$(ENTRY_SOURCES))
CORE_SOURCES := $(filter-out runtime/hooks/%,$(call sources_in,runtime/* runtime/sources/*))
HOOK_SOURCES := $(ENTRY_SOURCES) runtime/base/bytes.c runtime/arch/$(ARCH)/vectors.S
ARCHIVE_SOURCES := $(filter-out runtime/wrap/shared_%,$(sort $(CORE_SOURCES)))

runtime_objects = $(patsubst runtime/%,$(BUILD)/runtime/$1/%.o,$2)
# Nearly every object serves both libraries.
SHARED_VARIANTS := $(ENTRY_SOURCES) $(shell grep -l RUNTIME_IS_SHARED $(CORE_SOURCES))
SHARED_OBJECTS := $(call runtime_objects,shared,$(SHARED_VARIANTS)) \
    $(call runtime_objects,static,$(filter-out $(SHARED_VARIANTS),$(sort $(CORE_SOURCES))))
RUNTIME_FILES := $(addprefix $(BUILD)/lib/,libcprof.so libcprof.a $(SONAME) libcprof-core.a cprof-hooks.o)

.PHONY: runtime
all: runtime
runtime: $(RUNTIME_FILES)

define compile_runtime
@mkdir -p $(@D)
$(CC) $(RUNTIME_FLAGS) $1 $(WARNINGS) $(CPPFLAGS) $(RUNTIME_CFLAGS) $(RUNTIME_CODE_FLAGS) -MMD -MP -c -o $@ $<
endef

$(BUILD)/runtime/static/%.o: runtime/% runtime/build.mk
	$(call compile_runtime)
$(BUILD)/runtime/shared/%.o: runtime/% runtime/build.mk
	$(call compile_runtime,-URUNTIME_IS_SHARED -DRUNTIME_IS_SHARED=1 -DHOOKS_EXPORTED)
# Intel's cores from Skylake to Comet Lake run a jump across such a boundary much more slowly.
$(foreach kind,static shared,$(call runtime_objects,$(kind),$(wildcard runtime/hooks/x86_64/*.S))): \
    RUNTIME_CODE_FLAGS += $(if $(findstring clang,$(shell $(CC) --version)),,-Wa$(comma))-mbranches-within-32B-boundaries
$(BUILD)/runtime/%/hooks/portable.c.o: RUNTIME_CODE_FLAGS += -fno-omit-frame-pointer

# Each is one object whose inner names are local, so that none can clash with a program's. The hooks
# are hidden, and must stay global.
HOOK_NAMES := __cyg_profile_func_enter __cyg_profile_func_exit __sanitizer_cov_trace_pc mcount \
    _mcount __fentry__ __monstartup monstartup _mcleanup moncontrol

$(BUILD)/lib/cprof-hooks.o: $(call runtime_objects,static,$(HOOK_SOURCES))
$(BUILD)/lib/cprof-hooks.o: LOCALIZE := $(addprefix --keep-global-symbol=,$(HOOK_NAMES))
$(BUILD)/runtime/core.o: $(call runtime_objects,static,$(ARCHIVE_SOURCES))
$(BUILD)/runtime/shared.o: $(SHARED_OBJECTS)
$(BUILD)/runtime/core.o $(BUILD)/runtime/shared.o: LOCALIZE := --localize-hidden
$(BUILD)/lib/cprof-hooks.o $(BUILD)/runtime/core.o $(BUILD)/runtime/shared.o: runtime/gather.ld
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -Wl,-T,runtime/gather.ld,--build-id=none -o $@ $(filter %.o,$^)
	$(OBJCOPY) $(LOCALIZE) $@

$(BUILD)/lib/libcprof-core.a: $(BUILD)/runtime/core.o
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

# Bound at load time, since the loader's resolver must not run in a hook or a signal handler.
$(BUILD)/lib/$(SONAME): $(BUILD)/runtime/shared.o runtime/exports.map
	@mkdir -p $(@D)
	$(CC) -shared $(filter-out -fsanitize% -static%,$(LDFLAGS)) -Wl,-soname,$(SONAME),-z,nodelete,-z,now \
	    -Wl,--version-script,runtime/exports.map -o $@ $< -pthread

$(BUILD)/lib/libcprof.so: LIBRARY := $(SONAME)
$(BUILD)/lib/libcprof.a: LIBRARY := libcprof-core.a
$(BUILD)/lib/libcprof.so $(BUILD)/lib/libcprof.a: runtime/build.mk
	@mkdir -p $(@D)
	printf '/* GNU ld script */\nINPUT(cprof-hooks.o %s)\n' $(LIBRARY) > $@

-include $(wildcard $(BUILD)/runtime/*/*/*.d $(BUILD)/runtime/*/*/*/*.d $(BUILD)/runtime/*/*/*/*/*.d)
