NIGHTLY_KEEP ?= 14

.PHONY: nightly
nightly: $(TILECHECK) ## run everything, labelled, against the night before
	$(WITH_NUMPY) $(TILECHECK) run --nightly --label nightly --baseline traces/nightly.previous \
		--keep $(NIGHTLY_KEEP) $(NIGHTLY_FLAGS)
