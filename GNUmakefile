# cprof. Targets: all, demo, test, lint, bench, fuzz, install, uninstall, dist, clean.
# Each folder's *.mk holds its own rules.

BUILD ?= build
CFLAGS ?= -O2 -g

VERSION := $(shell sed -n 's/^.define CPROF_VERSION "\(.*\)"/\1/p' include/cprof_format.h)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings \
            -Wformat=2 -Wundef -Wvla
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude

.DELETE_ON_ERROR:
.PHONY: all clean
all:

include runtime/build.mk tools/build.mk
-include $(wildcard tools/*/*.mk tests/*.mk tests/*/*.mk examples/*.mk)

clean:
	rm -rf $(BUILD)
