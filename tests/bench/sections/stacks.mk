# Programs that are already installed, as workloads.
bench_installed_python3 = /usr/bin/python3
bench_installed_sqlite3 = $(shell command -v sqlite3)
bench_installed_cc1 = $(shell gcc -print-prog-name=cc1)

$(BENCH)/installed-%/gcc-plain.alone:
	@mkdir -p $(@D)
	ln -sf $(bench_installed_$*) $@
