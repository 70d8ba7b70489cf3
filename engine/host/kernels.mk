# Built-in kernels are compiled with sanitizer instrumentation, whose calls are then renamed to the
# access checker's. CFLAGS and SANITIZE stay off this command line: they could hide accesses.

KERNEL_COMPILER = $(if $(findstring clang,$(shell $(CC) --version)),clang,gcc)
KERNEL_FLAGS = $(shell sed -n 's/^\(both\|$(KERNEL_COMPILER)\) \(all\|checked\|built-in\) //p' \
	engine/host/kernel.flags)

$(call objects,$(KERNELS) $(TEST_KERNELS)): $(BUILD)/%.o: %.c engine/host/kernel.flags \
		$(wildcard engine/host/*.syms) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "CC $< (instrumented)"
	@$(COMPILE) $(KERNEL_FLAGS) -c -o $@ $<
	@$(OBJCOPY) --redefine-syms=engine/host/$(KERNEL_COMPILER).syms $@
	@! nm -u $@ | grep -v -e ' tc_' -e _GLOBAL_OFFSET_TABLE_ || \
		{ echo "$<: the access checker cannot see into the calls above"; false; }

$(BUILD)/engine/check/shadow.o: FILE_CFLAGS := -O3
