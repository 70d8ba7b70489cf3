# `make help` lists the targets. Variables: BUILD (output folder), CC, CFLAGS, SANITIZE, WERROR=1.

BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
PYTHON ?= python3
WITH_NUMPY = PYTHON="$$(PYTHON="$(PYTHON)" tools/setup/numpy-python.sh)"
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	$(if $(WERROR),-Werror)
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -Iengine/include -I$(BUILD)/generated -ffp-contract=off
COMPILE = $(LAUNCHER) $(CC) $(LANGUAGE) $(WARNINGS) -fdebug-prefix-map="$(CURDIR)"=. -MMD -MP
if_accepted = $(shell $(CC) $(1) -Werror -E -xc /dev/null >/dev/null 2>&1 && echo $(1))
# A case clears and copies many small structs, and gcc's `rep` instructions for that start slowly.
TUNING := -fno-plt $(call if_accepted,-mstringop-strategy=libcall)
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -DTC_SANITIZED)
# Users' kernels are loaded as libraries that call the access checker in the executable.
LDLIBS += -rdynamic -lyaml -lz -lxxhash -lm -ldl -pthread
# The Debian package files its line tables under the build id.
LDLIBS += -Wl,--build-id

KERNELS := $(wildcard codelets/*/*kernel.c)
TEST_KERNELS := $(wildcard tests/unit/*/*kernel.c)
SOURCES := $(filter-out engine/include/%,$(wildcard engine/*/*.c engine/isa/*/*.c)) $(wildcard codelets/*/*.c) \
	$(filter-out tools/cli/main.c tools/bench/%,$(wildcard tools/*/*.c))
TEST_SOURCES := $(wildcard tests/unit/*.c tests/unit/*/*.c)
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

TILECHECK := $(BUILD)/tilecheck
LIBRARY := $(BUILD)/libtilecheck.a

.PHONY: all setup run regen test unit-test e2e-test browser-test compilers-test format tidy clean help FORCE

all: $(TILECHECK) ## build build/tilecheck

setup: ## install the packages that are missing
	@tools/setup/setup.sh

run: $(TILECHECK) ## run the shipped suites against their golden files, with both kinds of kernel
	$(TILECHECK) run --set kernel=asm
	$(TILECHECK) run

regen: $(TILECHECK) ## rewrite the shipped suites' golden files
	$(TILECHECK) regen

test: unit-test e2e-test ## run all tests; unit-test and e2e-test take ONLY=TEXT

unit-test: $(BUILD)/unit-tests
	$(BUILD)/unit-tests $(ONLY)

e2e-test: $(TILECHECK)
	$(WITH_NUMPY) TILECHECK="$(abspath $(TILECHECK))" $(PYTHON) tests/e2e/run.py $(ONLY)

browser-test: $(TILECHECK) ## use the HTML pages in Chromium; SCREENSHOTS=DIR keeps pictures
	TILECHECK="$(abspath $(TILECHECK))" SCREENSHOTS="$(SCREENSHOTS)" \
		$(PYTHON) -m unittest discover -s tests/browser $(ONLY:%=-k %)

compilers-test: ## build, and test users' kernels, with conda-forge's newest gcc, clang and mold
	+tests/compilers.sh $(BUILD)/newest

format: ## apply clang-format
	git ls-files -coz --exclude-standard '*.[ch]' '*.[ch]pp' 'engine/include/*' | \
		xargs -0 clang-format -i

tidy: $(BUILD)/generated/registry.inc ## run clang-tidy
	git ls-files -z '*.c' | xargs -0 -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- $(LANGUAGE)

clean: ## remove what was built
	rm -rf $(BUILD)

help: ## list these targets
	@sed -n 's/^\([a-z0-9-]*\):.* ## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 12

$(TILECHECK): $(BUILD)/tools/cli/main.o $(LIBRARY)
	$(CC) $(SANITIZER) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/unit-tests: $(call objects,$(TEST_SOURCES)) $(LIBRARY)
	$(CC) $(SANITIZER) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcunit

$(LIBRARY): $(call objects,$(SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

# Under `make -j setup run`, nothing compiles until setup has finished.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

$(BUILD)/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) $(CPPFLAGS) $(TUNING) $(CFLAGS) $(FILE_CFLAGS) $(SANITIZER) -c -o $@ $<
	@tr -d '\n' <$< | grep -o 'TC_EMBED([a-z_0-9]*, *"[^"]*"' | \
		sed 's|.*"\(.*\)"|$@: \1\n\1:|' >>$(@:.o=.d)

# Commands and codelet families are found by their names, so adding one edits no list.
REGISTRY := $(patsubst tools/commands/%.c,TC_COMMAND(%),$(sort $(wildcard tools/commands/*.c))) \
	$(patsubst codelets/%/,TC_FAMILY(%),$(sort $(dir $(wildcard codelets/*/*.c))))
$(BUILD)/tools/cli/registry.o: $(BUILD)/generated/registry.inc
$(BUILD)/generated/registry.inc: FORCE
	@mkdir -p $(@D)
	@echo '$(REGISTRY)' | cmp -s - $@ || echo '$(REGISTRY)' >$@

include $(wildcard engine/*/*.mk codelets/*/*.mk tools/*/*.mk tests/*/*.mk)
-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES) $(TEST_SOURCES) tools/cli/main.c)
