# One function for each job: it takes the name of the data, and calls row with gsim's command and the fastest peer's.
py="python $here/peers.py" r="Rscript $here/peers.R" plink='plink2 --chr-set 29 --threads $(nproc) --out out'

g() { row G "gsim-grm $1.bed -o out.arrow" numpy "$py relationships $1 additive"; }
gd() { row 'G and D' "gsim-grm $1.bed --kind additive,dominance -o out.arrow" numpy "$py relationships $1 additive dominance"; }

gblup() { row '`gblup`' "gsim-fit gblup $1.bed $1.tsv -o out.arrow" 'numpy, gaston' "$py relationships $1 additive && $r reml $1 out.additive"; }
gblup_d() {
  row '`gblup-d`' "gsim-fit gblup-d $1.bed $1.tsv -o out.arrow" 'numpy, gaston' "$py relationships $1 additive dominance && $r reml $1 out.additive out.dominance"
}
given() {
  once "$1-gd.arrow" gsim-grm "$1.bed" --kind additive,dominance -o "$1-gd.arrow"
  once "$1-g.arrow" gsim-grm "$1.bed" -o "$1-g.arrow"
  once "$1.additive" bash -c "$py relationships $1 additive dominance && mv out.additive $1.additive && mv out.dominance $1.dominance"
  row '`gblup`, G given' "gsim-fit gblup $1-g.arrow $1.tsv -o out.arrow" gaston "$r reml $1 $1.additive"
  row '`gblup-d`, G and D given' "gsim-fit gblup-d $1-gd.arrow $1.tsv -o out.arrow" gaston "$r reml $1 $1.additive $1.dominance"
}

bayesb() {
  local n=${2:-100}
  row "\`bayesb\`, $n iterations" "gsim-fit bayesb $1.bed $1.tsv --iterations $n -o out.arrow" BGLR "$r bayesb $1 $1.tsv $n gaussian"
}
ordinal() {
  once "$1-classes.tsv" gsim-pheno threshold "$1.tsv" --thresholds 2 -o "$1-classes.tsv"
  row "\`bayesb --ordinal\`, $2 iterations" "gsim-fit bayesb $1.bed $1-classes.tsv --ordinal --iterations $2 -o out.arrow" BGLR "$r bayesb $1 $1-classes.tsv $2 ordinal"
}
bayesr_d() { row '`bayesr-d`' "gsim-fit bayesr-d $1.bed $1.tsv -o out.arrow"; }

rf() {
  local n=${2:-100}
  row "\`rf\`, $n trees" "gsim-fit rf $1.bed $1.tsv --trees $n --importance $1-importance.arrow -o out.arrow" scikit-learn "$py forest $1 $n"
}
svr() { row '`svr`' "gsim-fit svr $1.bed $1.tsv -o out.arrow" 'numpy, scikit-learn' "$py svr $1"; }
svr_e1071() {
  row "\`svr\`, e1071's settings" "gsim-fit svr $1.bed $1.tsv --standardize --cost 1 --epsilon 0.1 --gamma auto -o out.arrow" e1071 "$r svm $1 $1.tsv"
}
ann() { row '`ann`, after `rf`' "gsim-fit ann $1.bed $1.tsv $1-importance.arrow -o out.arrow"; }

predict() {
  once "$1-model.arrow" gsim-fit -q bayesb "$1.bed" "$1.tsv" --iterations 30 --model "$1-model.arrow" --effects "$1-effects.tsv" -o out.arrow
  row '`predict`' "gsim-fit predict $1-model.arrow $1.bed -o out.tsv" plink2 "$plink --bfile $1 --nonfounders --bad-freqs --score $1-effects.tsv 1 6 8 header"
}

from_vcf() {
  local format=${2:-vcf}
  once "$1.$format" gsim-pop -q convert "$1.bed" -o "$1.$format"
  row ".$format to .bed" "gsim-pop convert $1.$format -o out.bed" plink2 "$plink --vcf $1.$format --make-bed"
}
to_vcf() { row '.bed to .vcf' "gsim-pop convert $1.bed -o out.vcf" plink2 "$plink --bfile $1 --export vcf"; }
to_vcf_gz() { row '.bed to .vcf.gz' "gsim-pop convert $1.bed -o out.vcf.gz" plink2 "$plink --bfile $1 --export vcf bgz"; }
filter() { row '.bed to .bed, `--maf 0.1`' "gsim-pop convert $1.bed --maf 0.1 -o out.bed" plink2 "$plink --bfile $1 --nonfounders --maf 0.1 --make-bed"; }
g_from_text() {
  once "$1.csv" gsim-pop -q convert "$1.bed" -o "$1.csv"
  row 'G from a CSV of dosages' "gsim-grm $1.csv -o out.arrow" 'polars, numpy' "$py relationships $1.csv additive"
}
piped() {
  once "$1.vcf" gsim-pop -q convert "$1.bed" -o "$1.vcf"
  row '.vcf to .bed, from a pipe' "cat $1.vcf | gsim-pop convert -o out.bed" 'plink2, from the file' "$plink --vcf $1.vcf --make-bed"
  row '`gsim-grm \| gsim-fit gblup-d \| gsim-eval`' "gsim-grm $1.bed $1.tsv --kind additive,dominance | gsim-fit gblup-d | gsim-eval" \
    'numpy, gaston' "$py relationships $1 additive dominance && $r reml $1 out.additive out.dominance"
}

pheno() { row '`gsim-pheno`, 300 QTL' "gsim-pheno $1.bed --qtl 300 --d2 0.1 -o out.arrow"; }
score() {
  once "$1-fit.arrow" gsim-fit -q bayesb "$1.bed" "$1.tsv" --iterations 30 -o "$1-fit.arrow"
  row '`gsim-eval`' "gsim-eval $1-fit.arrow $1.tsv"
  row '`gsim-eval report`' "gsim-eval report $1-fit.arrow $1.tsv $1.bed -o out.html"
}
breed() {
  once parents.arrow cattle --sample G0:all -o parents.arrow
  row "\`breed\`, $2 progeny" "gsim-pop breed parents.arrow --progeny ${2/,/} -o out.arrow"
}
mate() {
  once "$1-d.arrow" gsim-fit -q bayesr-d "$1.bed" "$1.tsv" --iterations 30 --effects "$1-d.arrow" -o out.arrow
  row "\`mate\`, $2 sires x $3 dams" "gsim-pop mate $1.bed $1-d.arrow --sires $2 --dams ${3/,/} -o out.tsv"
}
