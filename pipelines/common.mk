# What the Makefiles share. A recipe fails if any stage of its pipe does.
SHELL := bash
.SHELLFLAGS := -o pipefail -ec
.DELETE_ON_ERROR:
OUT ?= results

# $(call rows,FILE) lists a table's rows with - between the fields, and $(call field,N,ROW) takes one out again.
rows = $(shell tail -n +2 $1 | tr '\t' -)
field = $(word $1,$(subst -, ,$2))

# $(call release,FILE,USERS) lists the users of a large file, and then a step that deletes it, which make alone would leave to the end.
release = $2 $1.released$(eval $1.released: $2)
%.released:
	@rm -f $* && touch $@
