# Ghasemi et al. 2023: the methods on traits with 1 to 6 thresholds, beside a probit fit and the continuous trait.
include ../common.mk
REPLICATES ?= 100
POPULATION ?= --preset mini
TRAITS ?= $(call rows,traits.tsv)
THRESHOLDS ?= $(call rows,thresholds.tsv)
BAYESB ?= --iterations 12000

replicates := $(shell seq $(REPLICATES))
# The study's three methods, for the replicate that a rule is making.
fit = gsim-fit -q gblup | gsim-fit -q bayesb $(BAYESB) --seed $$* | gsim-fit -q svr --standardize --cost 1 --epsilon 0.1 --gamma auto
liability = gsim-pheno -q $$< --seed $$* --qtl $(call field,1,$1) --h2 $(call field,2,$1) --shape 0.4 --label qtl=$(call field,1,$1) --label h2=$(call field,2,$1)

.PHONY: all
all: $(foreach study,thresholds continuous,$(OUT)/$(study).tsv $(OUT)/$(study).html)

# Genotypes with G. Make deletes them when it has finished.
$(OUT)/%.herd:
	@mkdir -p $(OUT)
	gsim-pop -q $(POPULATION) --seed $* --label replicate=$* | gsim-grm -q > $@

define continuous
$(OUT)/continuous_$1_%.arrow: $(OUT)/%.herd
	$(call liability,$1) | $(fit) | gsim-eval -o $$@
endef
define classes
$(OUT)/thresholds_$1_$2_%.arrow: $(OUT)/%.herd
	$(call liability,$1) | gsim-pheno -q threshold --thresholds $2 --label thresholds=$2 | \
	  $(fit) | gsim-fit -q gblup --ordinal --name probit | gsim-eval -o $$@
endef
$(foreach trait,$(TRAITS),$(eval $(call continuous,$(trait))) $(foreach t,$(THRESHOLDS),$(eval $(call classes,$(trait),$t))))

$(OUT)/continuous.tsv $(OUT)/continuous.html: $(foreach r,$(replicates),$(TRAITS:%=$(OUT)/continuous_%_$r.arrow))
$(OUT)/thresholds.tsv $(OUT)/thresholds.html: $(foreach r,$(replicates),$(foreach trait,$(TRAITS),$(THRESHOLDS:%=$(OUT)/thresholds_$(trait)_%_$r.arrow)))
# The list of scores outgrows one command line, so it goes through a file.
$(OUT)/thresholds.tsv $(OUT)/continuous.tsv:
	$(file > $@.list,$^)
	gsim-eval summary $$(cat $@.list) -o $@ && rm $@.list
$(OUT)/thresholds.html $(OUT)/continuous.html:
	$(file > $@.list,$^)
	gsim-eval report $$(cat $@.list) --title "Prediction of threshold traits" -o $@ && rm $@.list
