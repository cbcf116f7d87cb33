$(BENCH)/images/%: BENCH_LIBRARIES := -lm
