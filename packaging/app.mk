# The menu: bin/Eki.app on a Mac, bin/eki-menu on Linux.

# Without this darwinkit aborts at launch, so eki-menu refuses to start. "all", because its generic calls
# are compiled into their callers.
DARWINKIT_FLAG = -gcflags=all=-d=variablemakethreshold=0
APP = bin/Eki.app
# macOS takes only numbers here.
APP_VERSION = $(or $(shell echo '$(VERSION)' | sed -nE 's/^v?([0-9]+(\.[0-9]+){1,2}).*/\1/p'),0.0.0)
SYSTEM ?= $(shell uname -s)

.PHONY: menu app

menu: build
ifeq ($(SYSTEM),Darwin)
	CGO_ENABLED=1 MACOSX_DEPLOYMENT_TARGET=13.0 go build $(DARWINKIT_FLAG) -ldflags '$(LDFLAGS)' -o bin/eki-menu ./app/cmd/eki-menu
else
	go build -ldflags '$(LDFLAGS)' -o bin/eki-menu ./app/cmd/eki-menu
endif

# Made afresh, since macOS kills a signed program that is overwritten in place. Inner programs are signed first.
app: menu
ifeq ($(SYSTEM),Darwin)
	rm -rf $(APP)
	mkdir -p $(APP)/Contents/MacOS $(APP)/Contents/Resources
	cp bin/eki bin/eki-engine bin/eki-worker bin/eki-menu $(APP)/Contents/MacOS/
	sed 's/@VERSION@/$(APP_VERSION)/' packaging/Info.plist >$(APP)/Contents/Info.plist
	go run ./packaging/icns >$(APP)/Contents/Resources/Eki.icns
	codesign --force --sign - --identifier dev.eki.cli $(APP)/Contents/MacOS/eki
	codesign --force --sign - --identifier dev.eki.engine $(APP)/Contents/MacOS/eki-engine
	codesign --force --sign - --identifier dev.eki.worker $(APP)/Contents/MacOS/eki-worker
	codesign --force --sign - $(APP)
	codesign --verify --strict --deep $(APP)
else
	@echo 'built bin/eki-menu; Eki.app needs a Mac with the Xcode command line tools'
endif
