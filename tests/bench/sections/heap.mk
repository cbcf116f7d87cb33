# The system's own sqlite3 is the workload.
$(BENCH)/database/gcc-plain.alone:
	@mkdir -p $(@D)
	ln -sf "$$(command -v sqlite3)" $@
