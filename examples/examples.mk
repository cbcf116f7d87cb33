# make demo, and make example-NAME for each folder here. A run.sh also works by itself, in any
# folder, once cprof is installed; these rules point it at the build instead.

EXAMPLES := $(patsubst examples/%/run.sh,example-%,$(wildcard examples/*/run.sh))

.PHONY: demo $(EXAMPLES)
demo: example-thread-pool

$(EXAMPLES): example-%: all
	@mkdir -p $(BUILD)/examples/$*
	@root=$$PWD && cd $(BUILD)/examples/$* && build=$$(cd ../.. && pwd) && \
	    PATH="$$build/bin:$$PATH" CPATH="$$root/include" LD_RUN_PATH="$$build/lib" \
	    CC='$(CC) -L../../lib' sh "$$root/examples/$*/run.sh"
