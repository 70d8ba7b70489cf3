$(call objects,codelets/cast/reference.c codelets/cast/choices.c): FILE_CFLAGS = $(VECTORISE)
