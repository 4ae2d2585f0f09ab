# Cross-validates every method on your files, reports, and scores candidates with the method that you then choose:
#   make GENOTYPES=mice.bed RECORDS=mice.csv ANALYSIS="--trait weight --fixed sex" CANDIDATES=young.vcf.gz BEST=bayesr
include ../common.mk
GENOTYPES ?= $(error set GENOTYPES and RECORDS, as the top of the Makefile shows)
RECORDS ?= $(error set RECORDS)
CANDIDATES ?= $(GENOTYPES)
ANALYSIS ?=
FOLDS ?= --cv 5
METHODS ?= gblup gblup-d bayesb bayesr bayesr-d rf svr ann
BEST ?= gblup

.PHONY: all
all: $(OUT)/scores.tsv $(OUT)/report.html $(OUT)/candidates_$(BEST).tsv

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
