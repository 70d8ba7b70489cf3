PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^\#define TC_VERSION "\(.*\)"/\1/p' engine/support/common.h)

.PHONY: install uninstall deb schema

# Through the environment, quotes in a path stay text.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(PREFIX)

install: $(TILECHECK) ## install under DESTDIR and PREFIX (default /usr/local)
	@tools/install/install.sh install "$$INSTALL_ROOT" $(TILECHECK)

uninstall: ## remove what install put there
	@tools/install/install.sh uninstall "$$INSTALL_ROOT"

deb: $(TILECHECK) ## build a Debian package in build/
	@tools/install/deb.sh $(TILECHECK) $(VERSION) $(BUILD)

schema: $(TILECHECK) ## regenerate spec/schema.json from the parameter tables
	$(TILECHECK) describe --schema >spec/schema.json
