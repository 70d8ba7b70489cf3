# The manual's list of instructions is printed from the instruction table.

.PHONY: instructions
instructions: $(TILECHECK) ## rewrite docs/instructions.md
	$(TILECHECK) asm --instructions >docs/instructions.md
