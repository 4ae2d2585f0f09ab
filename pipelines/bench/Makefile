# Times every command beside its fastest peer, and writes the table into docs/performance.md. It takes about half an hour on 2 cores.
# SECTIONS picks some of the table; `make table` leaves the page alone. A section that is done is kept until OUT is removed.
include ../common.mk
SECTIONS ?= headline shapes inputs processors tenfold scale
PEERS ?= $(OUT)/peers
PAGE = ../../docs/performance.md
export PATH := $(abspath $(OUT)/bin):$(abspath $(PEERS)/bin):$(PATH)
.NOTPARALLEL:

.PHONY: page table
page: $(OUT)/table.md
	sed -i -e '/<!-- table -->/,/<!-- end -->/{//!d}' -e '/<!-- table -->/r $<' $(PAGE)
table: $(OUT)/table.md

$(OUT)/table.md: $(SECTIONS:%=$(OUT)/%.md)
	{ printf '\nOn %s cores of %s, with %s GB.\n' "$$(nproc)" "$$(sed -n 's/^model name\s*: //p; T; q' /proc/cpuinfo)$$(grep -qw avx512f /proc/cpuinfo && echo ' (AVX-512)')" \
	    "$$(free -g | awk '/Mem/ { print $$2 }')"; cat $^; } > $@

$(OUT)/%.md: | $(OUT)/bin $(PEERS)/bin/Rscript
	bash run.sh $(OUT) $* > $@

$(OUT)/bin:
	go build -o $(OUT)/purego/ -tags purego ../../cmd/...
	go build -o $@/ ../../cmd/...

$(PEERS)/bin/Rscript:
	bash install-peers.sh $(PEERS)
