# Ten generations of random, phenotypic and genomic selection, and of genomic selection with planned matings.
include ../common.mk
REPLICATES ?= 10
GENERATIONS ?= 10
SCHEMES ?= $(call rows,schemes.tsv)
POPULATION ?= --preset cattle --markers 10000 --sample G1:400
TRAIT ?= --h2 0.3 --d2 0.1 --dominance-mean 0.5 --dominance-sd 0.5
PARENTS ?= --sires 20 --dams 100
LITTER ?= 4
FITTER ?= gblup-d --inbreeding

.PHONY: all
all: $(OUT)/selection.tsv $(OUT)/selection.html

$(OUT)/%.herd:
	@mkdir -p $(OUT)
	gsim-pop -q $(POPULATION) --seed $* --label replicate=$* > $@

define scheme
$(OUT)/$1_%.tsv: $(OUT)/%.herd
	bash generations.sh $1 $$* $$< $(GENERATIONS) "$(TRAIT)" "$(PARENTS)" $(LITTER) "$(FITTER)" > $$@
endef
$(foreach s,$(SCHEMES),$(eval $(call scheme,$s)))

scores := $(foreach r,$(shell seq $(REPLICATES)),$(SCHEMES:%=$(OUT)/%_$r.tsv))
$(OUT)/selection.tsv: $(scores)
	gsim-eval summary $^ -o $@
$(OUT)/selection.html: $(scores)
	gsim-eval report $^ --title "Selection schemes" -o $@
