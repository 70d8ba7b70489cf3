# The binary carries the built-in assembly preprocessed, so that running it needs no compiler.

ASSEMBLY := $(wildcard codelets/*/*.S)
$(LIBRARY): $(ASSEMBLY:%=$(BUILD)/%.o)
ASSEMBLY_NAME = $(subst /,_,$(*:codelets/%=tc_assembly_%))

# The options are those of preprocess.c.
$(BUILD)/%.S.o: %.S engine/compile/built_in.h engine/support/embed.h | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "CPP $<"
	@$(CC) -E -x assembler-with-cpp -undef -nostdinc -w -fno-dollars-in-identifiers -D__IPU__ \
		-Iengine/include -MMD -MP -MT $@ -MF $(@:.o=.d) -o $(@:.o=.text) $<
	@echo 'TC_EMBED($(ASSEMBLY_NAME)_text, "$(@:.o=.text)");' \
		'const tc_built_in_assembly $(ASSEMBLY_NAME) = {"$<", $(ASSEMBLY_NAME)_text};' | \
		$(CC) -include engine/compile/built_in.h -include engine/support/embed.h -x c -c -o $@ -

-include $(ASSEMBLY:%=$(BUILD)/%.d)
