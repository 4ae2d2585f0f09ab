#!/usr/bin/env bash
# Breeds one replicate of one scheme, and prints each generation's scores as TSV.
# Usage: generations.sh SCHEME SEED FOUNDERS GENERATIONS "TRAIT FLAGS" "PARENTS FLAGS" LITTER "FITTER" [THREADS]
set -euo pipefail
scheme=$1 founders=$(realpath "$3") generations=$4 trait=$5 parents=$6 litter=$7 fitter=$8
shared="-q --seed $2 ${9:+--threads $9}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

case $scheme in
random) by= ;;
phenotypic) by='--by y' ;;
genomic | planned) by='--by additive' ;;
*) echo "there is no scheme $scheme" >&2 && exit 2 ;;
esac

cp "$founders" herd.arrow
gsim-pheno $shared herd.arrow $trait --test none --architecture qtl.arrow -o records.arrow
for generation in $(seq 0 "$generations"); do
  # All animals so far are the training set, and the newest are the candidates.
  if [[ $by == *additive ]]; then
    gsim-fit $fitter $shared herd.arrow records.arrow >evaluated.arrows
  else
    gsim-eval select genotypes,phenotypes herd.arrow records.arrow >evaluated.arrows
  fi
  gsim-eval gain $shared evaluated.arrows $by --name "$scheme" --newest | tail -n +$((generation > 0 ? 2 : 1))
  ((generation < generations)) || break

  if [[ $scheme == planned ]]; then
    gsim-pop mate $shared evaluated.arrows $by $parents | gsim-pop breed $shared --litter "$litter" -o young.arrow
  else
    gsim-pop breed $shared evaluated.arrows $by $parents --litter "$litter" -o young.arrow
  fi
  gsim-pheno $shared young.arrow qtl.arrow --test none | gsim-pheno merge $shared - records.arrow -o next.arrow
  mv next.arrow records.arrow
  gsim-pop convert $shared herd.arrow young.arrow -o next.arrow
  mv next.arrow herd.arrow
done
