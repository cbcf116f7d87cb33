# Installed programs, as workloads.
$(BENCH)/python/gcc-plain.alone:
	@mkdir -p $(@D)
	ln -sf /usr/bin/python3 $@

$(BENCH)/cc1/gcc-plain.alone: $(BENCH)/duktape.i
	@mkdir -p $(@D)
	ln -sf "$$(gcc -print-prog-name=cc1)" $@

$(BENCH)/duktape.i: $(DUKTAPE)/duktape.c
	gcc -E -P -o $@ $<
