FUZZ_TARGETS := $(or $(ONLY),$(filter-out fuzz,$(basename $(notdir $(wildcard tests/fuzz/*.c)))))
FUZZ_SECONDS ?= 600
FUZZ_DIR := $(abspath $(BUILD))/fuzz

.PHONY: fuzzers fuzz fuzz-replay

fuzzers: $(TILECHECK)
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' SANITIZE=fuzzer-no-link,address,undefined \
		$(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzz-%)
	@$(PYTHON) tests/fuzz/seed.py $(TILECHECK) $(BUILD)/fuzz/corpus

fuzz: fuzzers ## fuzz each parser for FUZZ_SECONDS (needs clang); ONLY=TARGET picks one
	for target in $(FUZZ_TARGETS); do "$(FUZZ_DIR)/fuzz-$$target" -max_total_time=$(FUZZ_SECONDS) \
		-max_len=4096 -timeout=20 -artifact_prefix="$(FUZZ_DIR)/$$target-" \
		"$(FUZZ_DIR)/corpus/$$target" || exit; done

fuzz-replay: fuzzers ## run the fuzzers' seeds, and the inputs that once found faults
	for target in $(FUZZ_TARGETS); do find "$(FUZZ_DIR)/corpus/$$target" "$(CURDIR)/tests/fuzz/regressions" \
		\( -name 'seed-*' -o -name "$$target-*" \) -exec "$(FUZZ_DIR)/fuzz-$$target" -verbosity=0 {} + || exit; done

.PRECIOUS: $(BUILD)/%.o
$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/fuzz.o $(LIBRARY)
	$(CC) $(SANITIZER) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS)
-include $(wildcard $(BUILD)/tests/fuzz/*.d)
