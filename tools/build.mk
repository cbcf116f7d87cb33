# cprof-report and cprof-run. Everything but their main files goes into one archive, which the unit
# tests and fuzzers link too.

TOOLS_FLAGS := $(BASE_FLAGS) -Itools -I$(BUILD)/generated
TOOLS_SOURCES := $(filter-out tools/run/% %/main.c,$(wildcard tools/*/*.c tools/*/*/*.c))
TOOLS_OBJECTS := $(TOOLS_SOURCES:%.c=$(BUILD)/%.o)
TOOLS_ARCHIVE := $(BUILD)/tools/libtools.a
RUN_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tools/run/*.c))

all: $(BUILD)/bin/cprof-report $(BUILD)/bin/cprof-run

$(BUILD)/tools/%.o: tools/%.c
	@mkdir -p $(@D)
	$(CC) $(TOOLS_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(TOOLS_ARCHIVE): $(TOOLS_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/cprof-report: $(BUILD)/tools/report/main.o $(TOOLS_ARCHIVE)
$(BUILD)/bin/cprof-run: $(RUN_OBJECTS) $(TOOLS_ARCHIVE)
$(BUILD)/bin/cprof-report $(BUILD)/bin/cprof-run:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

-include $(wildcard $(BUILD)/tools/*/*.d $(BUILD)/tools/*/*/*.d)
