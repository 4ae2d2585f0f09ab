# What the Makefiles share. A recipe fails if any stage of its pipe does.
SHELL := bash
.SHELLFLAGS := -o pipefail -ec
.DELETE_ON_ERROR:
OUT ?= results

# $(call rows,FILE) lists a table's rows with - between the fields, and $(call field,N,ROW) takes one out again.
rows = $(shell tail -n +2 $1 | tr '\t' -)
field = $(word $1,$(subst -, ,$2))

# $(call release,FILE,USERS) lists the users of a large file, and then a step that deletes it, which make alone would leave to the end.
# Each such file waits until the one of its kind that came AHEAD before it is gone, or make -j would write them all first.
AHEAD ?= 6
release = $2 $1.released$(eval $(release_rules))
define release_rules
.INTERMEDIATE: $1
$1: | $(word $(AHEAD),$(released$(suffix $1)))
$1.released: $2
released$(suffix $1) := $1.released $(released$(suffix $1))
endef
%.released:
	@rm -f $* && touch $@
