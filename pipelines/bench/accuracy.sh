#!/usr/bin/env bash
# Scores methods on the cattle preset, and prints their mean metrics for each trait.
# Usage: accuracy.sh WORK_FOLDER "SEEDS" "TRAITS" METHOD..., where a method may carry flags: "bayesr-d --chains 1"
set -euo pipefail
mkdir -p "$1" && cd "$1"
seeds=$2 traits=$3
shift 3

population() { # SEED QTL
  [[ -e $1-$2.arrow ]] || gsim-pop -q --preset cattle --seed "$1" --qtl "$2" -o "$1-$2.arrow"
  echo "$1-$2.arrow"
}

trait() { # NAME SEED
  local pheno="gsim-pheno -q --seed $2"
  case $1 in
  dominance) $pheno "$(population "$2" 300)" --h2 0.3 --d2 0.15 ;;
  additive) $pheno "$(population "$2" 300)" --h2 0.3 ;;
  weak) $pheno "$(population "$2" 300)" --h2 0.1 --d2 0.05 ;;
  directional) $pheno "$(population "$2" 300)" --h2 0.3 --d2 0.15 --dominance-mean 0.5 --dominance-sd 0.5 ;;
  polygenic) $pheno "$(population "$2" 5000)" --h2 0.3 --d2 0.15 --distribution normal ;;
  unrelated) # each QTL takes the d of the one 150 rows on
    trait dominance "$2" | gsim-eval show architecture |
      awk -F'\t' 'NR > 1 { id[NR - 2] = $1; a[NR - 2] = $7; d[NR - 2] = $8 }
        END { print "id\ta\td"; for (j = 0; j < 300; j++) print id[j] "\t" a[j] "\t" d[(j + 150) % 300] }' >"$2-unrelated.tsv"
    $pheno "$(population "$2" 300)" "$2-unrelated.tsv" --h2 0.3 --d2 0.15
    ;;
  esac
}

fits=$(printf 'gsim-fit -q %s | ' "$@")
for name in $traits; do
  for seed in $seeds; do
    trait "$name" "$seed" | bash -o pipefail -c "$fits gsim-eval" | tail -n +2 | sed "s/^/$seed\t/"
  done >"$name.tsv"
  awk -F'\t' -v name="$name" '$4 != "NA" { key = $2 " " $3; if (!n[key]++) order[++keys] = key; sum[key] += $4 }
    END { for (k = 1; k <= keys; k++) { split(order[k], part, " ")
      if (part[1] != last) printf "%s%-12s %-9s", (k > 1 ? "\n" : ""), name, last = part[1]
      printf " %s %.3f", part[2], sum[order[k]] / n[order[k]] } print "" }' "$name.tsv"
done
