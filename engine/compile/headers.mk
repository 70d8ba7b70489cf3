# The binary carries engine/include, so that it compiles users' kernels wherever it is copied.

KERNEL_HEADERS := $(sort $(shell find engine/include -type f ! -name '.*' ! -name '*~'))

$(BUILD)/engine/compile/cache.o: $(BUILD)/generated/kernel_headers.inc $(KERNEL_HEADERS)
tidy: $(BUILD)/generated/kernel_headers.inc
$(BUILD)/generated/kernel_headers.inc: FORCE
	@mkdir -p $(@D)
	@for header in $(KERNEL_HEADERS:engine/include/%=%); do \
		echo "TC_HEADER(header_$$(echo $$header | tr ./ __), \"$$header\")"; done >$@.new
	@cmp -s $@.new $@ || cp $@.new $@
