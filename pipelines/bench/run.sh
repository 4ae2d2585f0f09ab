#!/usr/bin/env bash
# Times gsim's commands as whole processes, each beside its fastest peer, and prints Markdown rows.
# Usage: run.sh WORK_FOLDER [GROUP...], with gsim and the programs of install-peers.sh on PATH.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1" && cd "$1" && shift
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE # so that OpenBLAS picks its best kernels

# measure COMMAND prints the median seconds of RUNS runs, and the peak memory in MB.
measure() {
  for _ in $(seq "${RUNS:-3}"); do
    rm -f out.*
    local start=$EPOCHREALTIME
    /usr/bin/time -f %M -o memory bash -c "$1" >log 2>&1 || { cat log >&2; exit 1; }
    awk -v from="$start" -v to="$EPOCHREALTIME" '{ printf "%.3f %.0f\n", to - from, $1 / 1000 }' memory
  done | sort -n | awk '{ row[NR] = $0 } END { print row[int((NR + 1) / 2)] }'
}
seconds() { measure "$1" | cut -d' ' -f1; }
py() { python "$here/peers.py" "$@"; }
r() { Rscript "$here/peers.R" "$@" 2>log; }
sum() { echo "$@" | awk '{ for (i = 1; i <= NF; i++) total += $i; print total }'; }

# row JOB SIZE COMMAND PEER PEER_SECONDS
row() {
  measure "$3" | awk -v job="$1" -v size="$2" -v peer="$4" -v theirs="$5" '{
    printf "| %s | %s | %.3g s | %d MB | %s | %s | %s |\n", job, size, $1, $2, peer,
      theirs ? sprintf("%.3g s", theirs) : "", theirs ? sprintf("%.1fx", theirs / $1) : "" }'
}

if [[ ! -e ready ]]; then
  gsim-pop -q --preset cattle --seed 7 --sample all -o all.bed
  for preset in cattle mini; do
    gsim-pop -q --preset $preset --seed 7 -o $preset.arrow
    gsim-pop -q convert $preset.arrow -o $preset.bed
    gsim-pheno -q $preset.arrow --h2 0.3 --d2 0.15 -o $preset.tsv
    gsim-pheno -q threshold $preset.tsv --thresholds 2 -o $preset-classes.tsv
  done
  gsim-grm -q cattle.bed -o g.arrow
  gsim-grm -q cattle.bed --kind additive,dominance -o gd.arrow
  touch ready
fi

simulate() {
  row '`gsim-pop --preset cattle`' '2,020 generations' 'gsim-pop --preset cattle -o out.arrow' '' ''
}

matrices() {
  local large small
  large=$(py product all) small=$(py product cattle)
  row G '9,100 x 50,000' 'gsim-grm all.bed -o out.arrow' 'numpy syrk' "$large"
  RUNS=1 row 'G and D' '9,100 x 50,000' 'gsim-grm all.bed --kind additive,dominance -o out.arrow' 'numpy syrk, twice' "$(sum "$large" "$large")"
  row G '2,000 x 50,000' 'gsim-grm cattle.bed -o out.arrow' 'numpy syrk' "$small"
}

gblup() {
  local product reml_d
  product=$(py product cattle) reml_d=$(r reml_d cattle cattle.tsv)
  row '`gblup-d` from .bed' '2,000 x 50,000' 'gsim-fit gblup-d cattle.bed cattle.tsv -o out.arrow' 'numpy and gaston' "$(sum "$product" "$product" "$reml_d")"
  row '`gblup-d`, matrices given' '1,500 records' 'gsim-fit gblup-d gd.arrow cattle.tsv -o out.arrow' gaston "$reml_d"
  row '`gblup`, matrix given' '1,500 records' 'gsim-fit gblup g.arrow cattle.tsv -o out.arrow' gaston "$(r reml cattle cattle.tsv)"
}

bayes() {
  row '`bayesb`' '1,000 x 3,000; 12,000 iterations' 'gsim-fit bayesb mini.bed mini.tsv -o out.arrow' BGLR "$(r bayesb mini mini.tsv 12000 gaussian)"
  row '`bayesb --ordinal`' 'the same' 'gsim-fit bayesb mini.bed mini-classes.tsv --ordinal -o out.arrow' BGLR "$(r bayesb mini mini-classes.tsv 12000 ordinal)"
  RUNS=1 row '`bayesb`' '1,500 x 50,000; 600 iterations' 'gsim-fit bayesb cattle.bed cattle.tsv --iterations 600 -o out.arrow' BGLR "$(r bayesb cattle cattle.tsv 600 gaussian)"
  RUNS=1 row '`bayesb --ordinal`' 'the same' 'gsim-fit bayesb cattle.bed cattle-classes.tsv --ordinal --iterations 600 -o out.arrow' BGLR "$(r bayesb cattle cattle-classes.tsv 600 ordinal)"
  RUNS=1 row '`bayesr-d`' '1,500 x 50,000' 'gsim-fit bayesr-d cattle.bed cattle.tsv -o out.arrow' '' ''
}

learners() {
  row '`rf`, with importance' '1,500 x 50,000' 'gsim-fit rf cattle.bed cattle.tsv --importance importance.arrow -o out.arrow' 'scikit-learn, without' "$(py forest cattle cattle.tsv)"
  row '`svr`, with its search' '1,500 x 50,000' 'gsim-fit svr cattle.bed cattle.tsv -o out.arrow' 'numpy and scikit-learn' "$(py svr cattle cattle.tsv)"
  row "\`svr\`, e1071's settings" '1,000 x 3,000' 'gsim-fit svr mini.bed mini.tsv --standardize --cost 1 --epsilon 0.1 --gamma auto -o out.arrow' e1071 "$(r svm mini mini.tsv)"
  row '`ann`, importance given' '1,500 x 500' 'gsim-fit ann cattle.bed cattle.tsv importance.arrow -o out.arrow' '' ''
}

files() {
  local plink='plink2 --chr-set 29 --threads 2 --out out' format
  for format in vcf vcf.gz; do
    [[ -e cattle.$format ]] || gsim-pop -q convert cattle.bed -o cattle.$format
    row ".$format to .bed" '2,000 x 50,000' "gsim-pop convert cattle.$format -o out.bed" plink2 "$(seconds "$plink --vcf cattle.$format --make-bed")"
  done
  RUNS=9 row '.bed to .bed' '2,000 x 50,000' 'gsim-pop convert cattle.bed -o out.bed' plink2 "$(RUNS=9 seconds "$plink --bfile cattle --make-bed")"
  row '.bed to .vcf' '2,000 x 50,000' 'gsim-pop convert cattle.bed -o out.vcf' plink2 "$(seconds "$plink --bfile cattle --export vcf")"
  gsim-fit -q gblup cattle.bed cattle.tsv --model model.arrow --effects effects.tsv >/dev/null
  RUNS=9 row '`predict`, linear' '2,000 x 50,000' 'gsim-fit predict model.arrow cattle.bed -o out.tsv' 'plink2 --score' \
    "$(RUNS=9 seconds "$plink --bfile cattle --nonfounders --score effects.tsv 1 6 8 header")"
}

(($#)) || set -- simulate matrices gblup bayes learners files
echo '| job | size | gsim | memory | peer | its time | ratio |'
echo '|---|---|---|---|---|---|---|'
for group; do "$group"; done
