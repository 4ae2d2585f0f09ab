# Times every command beside its fastest peer, and writes the table into docs/performance.md. It takes about half an hour on 2 cores.
# SECTIONS picks some of the table; `make table` leaves the page alone. A section that is done is kept until OUT is removed.
include ../common.mk
SECTIONS ?= headline shapes inputs processors tenfold scale
PEERS ?= $(OUT)/peers
PAGE = ../../docs/performance.md
cpu = $(shell sed -n 's/^$1\s*: //p; T; q' /proc/cpuinfo)
PROCESSOR = $(call cpu,model name) (family $(call cpu,cpu family)$(if $(filter avx512f,$(call cpu,flags)), with AVX-512))
export PATH := $(abspath $(OUT)/bin):$(abspath $(PEERS)/bin):$(PATH)
.NOTPARALLEL:

.PHONY: page table
page: $(OUT)/table.md
	sed -i -e '/<!-- table -->/,/<!-- end -->/{//!d}' -e '/<!-- table -->/r $<' $(PAGE)
table: $(OUT)/table.md

$(OUT)/table.md: $(SECTIONS:%=$(OUT)/%.md)
	{ printf '\nOn %s cores of %s, with %s GB.\n' "$$(nproc)" "$(PROCESSOR)" \
	    "$$(free -g | awk '/Mem/ { print $$2 }')"; cat $^; } > $@

$(OUT)/%.md: | $(OUT)/bin $(PEERS)/bin/Rscript
	bash run.sh $(OUT) $* > $@

$(OUT)/bin:
	go build -o $(OUT)/purego/ -tags purego ../../cmd/...
	go build -o $@/ ../../cmd/...

$(PEERS)/bin/Rscript:
	bash install-peers.sh $(PEERS)
