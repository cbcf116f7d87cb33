# make install, install-strip, uninstall and dist. GNU's lower-case names for the folders work too.

prefix ?= /usr/local
PREFIX ?= $(prefix)
BINDIR ?= $(or $(bindir),$(PREFIX)/bin)
LIBDIR ?= $(or $(libdir),$(PREFIX)/lib)
INCLUDEDIR ?= $(or $(includedir),$(PREFIX)/include)
DATADIR ?= $(or $(datadir),$(PREFIX)/share)
MANDIR ?= $(or $(mandir),$(DATADIR)/man)
INSTALL ?= install
LDCONFIG ?= ldconfig

INSTALL_SETTINGS := BUILD VERSION DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR INSTALL LDCONFIG
shell_quote = '$(subst ','\'',$(1))'
install_environment = $(foreach name,$(INSTALL_SETTINGS),$(name)=$(call shell_quote,$($(name))))

.PHONY: install install-strip uninstall dist

install install-strip: all
install install-strip uninstall:
	@$(install_environment) sh tools/install/install.sh $@

dist:
	@sh tools/install/dist.sh cprof-$(VERSION) $(call shell_quote,$(BUILD))
