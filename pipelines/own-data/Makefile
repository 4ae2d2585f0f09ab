# Cross-validates every method on your files, reports, and scores candidates with the method that you then choose:
#   make GENOTYPES=mice.bed RECORDS=mice.csv ANALYSIS="--trait weight --fixed sex" CANDIDATES=young.vcf.gz BEST=bayesr
include ../common.mk
comma := ,
GENOTYPES ?= $(error set GENOTYPES and RECORDS, as the top of the Makefile shows)
RECORDS ?= $(error set RECORDS)
CANDIDATES ?= $(GENOTYPES)
ANALYSIS ?=
FOLDS ?= --cv 5
METHODS ?= gblup gblup-d bayesb bayesr bayesr-d rf svr ann
BEST ?= gblup
# With PARTS=n, the GBLUP methods share matrices that n jobs compute.
PARTS ?= 0

.PHONY: all
all: $(OUT)/scores.tsv $(OUT)/report.html $(OUT)/candidates_$(BEST).tsv

parts := $(foreach i,$(shell seq $(PARTS)),$(OUT)/grm_$i-of-$(PARTS).arrow)
$(OUT)/folds_gblup.arrow $(OUT)/folds_gblup-d.arrow: $(parts)
$(OUT)/grm_%.arrow: $(GENOTYPES)
	@mkdir -p $(OUT)
	gsim-grm $< --kind additive$(if $(filter gblup-d,$(METHODS)),$(comma)dominance) --part $(subst -of-,/,$*) -o $@

# One seed gives every method the same folds.
$(OUT)/folds_%.arrow: $(GENOTYPES) $(RECORDS)
	@mkdir -p $(OUT)
	gsim-fit $* $^ $(ANALYSIS) $(FOLDS) -o $@

$(OUT)/scores.tsv: $(METHODS:%=$(OUT)/folds_%.arrow)
	gsim-eval $^ -o $@

$(OUT)/report.html: $(METHODS:%=$(OUT)/folds_%.arrow) $(GENOTYPES)
	gsim-eval report $^ --title "Cross-validation" -o $@

.PRECIOUS: $(OUT)/model_%.arrow
$(OUT)/model_%.arrow: $(GENOTYPES) $(RECORDS)
	@mkdir -p $(OUT)
	gsim-fit $* $^ $(ANALYSIS) --model $@ -o $(OUT)/fitted_$*.tsv

$(OUT)/candidates_%.tsv: $(OUT)/model_%.arrow $(CANDIDATES)
	gsim-fit predict $^ -o $@
