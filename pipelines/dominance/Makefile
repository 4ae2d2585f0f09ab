# Alves et al. 2020: the methods under dominance. Targets: table, curves, example; all by default.
include ../common.mk
REPLICATES ?= 10
POPULATION ?= --preset cattle
LARGER ?= --sample G1-G4:3500,G5:500
SCENARIOS ?= $(call rows,scenarios.tsv)
SIZES ?= $(call rows,sizes.tsv)
METHODS ?= gblup gblup-d rf svr ann bayesr-d

replicates := $(shell seq $(REPLICATES))
# $(call fit,METHODS,SEED) is a pipe of fitters, up to its scores.
fit = $(foreach method,$1,gsim-fit -q $(method) --seed $2 |) gsim-eval

.PHONY: all table curves example
all: table curves example
table: $(OUT)/table.tsv $(OUT)/table.html
curves: $(OUT)/curves.tsv $(OUT)/curves.html
example: $(OUT)/example.html

# Genotypes with their matrices, deleted after their last use.
$(OUT)/%.herd:
	@mkdir -p $(OUT)
	gsim-pop -q $(POPULATION) --seed $* --label replicate=$* | gsim-grm -q --kind additive,dominance > $@
$(OUT)/%.larger:
	@mkdir -p $(OUT)
	gsim-pop -q $(POPULATION) $(LARGER) --seed $* --label replicate=$* | gsim-grm -q --kind additive,dominance > $@

define scenario
$(OUT)/table_$1_%.arrow: $(OUT)/%.herd
	gsim-pheno -q $$< --seed $$* --h2 $(call field,1,$1) --d2 $(call field,2,$1) --label h2=$(call field,1,$1) --label d2=$(call field,2,$1) | \
	  $(call fit,$(METHODS),$$*) -o $$@
endef
$(foreach s,$(SCENARIOS),$(eval $(call scenario,$s)))

define size
$(OUT)/curves_$1_%.arrow: $(OUT)/%.larger
	gsim-pheno -q $$< --seed $$* --h2 0.3 --d2 0.15 --train-size $1 --label animals=$1 | $(call fit,gblup gblup-d rf,$$*) -o $$@
endef
$(foreach n,$(SIZES),$(eval $(call size,$n)))

$(OUT)/table.tsv $(OUT)/table.html: $(SCENARIOS:%=$(OUT)/table_%_1.arrow) \
  $(foreach r,$(filter-out 1,$(replicates)),$(call release,$(OUT)/$r.herd,$(SCENARIOS:%=$(OUT)/table_%_$r.arrow)))
$(OUT)/curves.tsv $(OUT)/curves.html: $(foreach r,$(replicates),$(call release,$(OUT)/$r.larger,$(SIZES:%=$(OUT)/curves_%_$r.arrow)))
$(OUT)/table.tsv $(OUT)/curves.tsv:
	gsim-eval summary $(filter %.arrow,$^) -o $@
$(OUT)/table.html $(OUT)/curves.html:
	gsim-eval report $(filter %.arrow,$^) --title "Prediction under dominance" -o $@

# One replicate in detail: the forest's importance beside the true QTL, LD, G and D.
.INTERMEDIATE: $(OUT)/1.herd
$(OUT)/example.html: $(OUT)/1.herd
	gsim-pheno -q $< --h2 0.3 --d2 0.15 | gsim-fit -q gblup-d | gsim-fit -q rf | gsim-eval report --title "One replicate" -o $@
