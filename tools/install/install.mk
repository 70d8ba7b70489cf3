PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^\#define TC_VERSION "\(.*\)"/\1/p' engine/support/common.h)

.PHONY: install uninstall deb schema

install: $(TILECHECK) ## install under DESTDIR and PREFIX (default /usr/local)
	@tools/install/install.sh install "$(DESTDIR)$(PREFIX)" $(TILECHECK)

uninstall: ## remove what install put there
	@tools/install/install.sh uninstall "$(DESTDIR)$(PREFIX)"

deb: $(TILECHECK) ## build a Debian package in build/
	@tools/install/deb.sh $(TILECHECK) $(VERSION) $(BUILD)

schema: $(TILECHECK) ## regenerate spec/schema.json from the parameter tables
	$(TILECHECK) describe --schema >spec/schema.json
