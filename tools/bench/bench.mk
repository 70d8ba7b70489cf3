BENCH_PYTHON ?= $(PYTHON)
BENCH_PROGRAMS := $(addprefix $(BUILD)/tools/bench/,time_convert plain_loops ctest_case)

.PHONY: bench
bench: $(TILECHECK) $(BENCH_PROGRAMS) ## measure tilecheck and its peers; takes ONLY=GROUP,… and BENCH_PYTHON
	@$(PYTHON) tools/bench/bench.py --build "$(BUILD)" --python "$(BENCH_PYTHON)" --only "$(ONLY)"

$(BUILD)/tools/bench/time_convert: $(BUILD)/tools/bench/time_convert.o $(LIBRARY)
	$(CC) $(SANITIZER) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# As a kernel is compiled, less the instrumentation. valgrind cannot read clang's DWARF 5.
$(BUILD)/tools/bench/plain_loops: $(addprefix tools/bench/,plain_loops.c axpy.[ch] product.[ch])
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -O1 -fno-tree-vectorize -fno-strict-aliasing -o $@ \
		$(filter %.c,$^)

$(BUILD)/tools/bench/ctest_case: tools/bench/ctest_case.c
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -O2 -o $@ $<

-include $(BUILD)/tools/bench/time_convert.d
