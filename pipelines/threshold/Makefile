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

# Genotypes with G, deleted after their last use.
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

scores := $(foreach r,$(replicates),$(call release,$(OUT)/$r.herd,\
  $(foreach trait,$(TRAITS),$(OUT)/continuous_$(trait)_$r.arrow $(THRESHOLDS:%=$(OUT)/thresholds_$(trait)_%_$r.arrow))))
# The list of scores outgrows one command line, so it goes through a file.
$(OUT)/%.tsv $(OUT)/%.html: $(scores)
	$(file > $(OUT)/$*.list,$(filter $(OUT)/$*_%,$^))
	gsim-eval summary $$(cat $(OUT)/$*.list) -o $(OUT)/$*.tsv
	gsim-eval report $$(cat $(OUT)/$*.list) --title "Prediction of threshold traits" -o $(OUT)/$*.html
	@rm $(OUT)/$*.list
