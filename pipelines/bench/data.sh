# The benchmarks' inputs. `need NAME` makes NAME.bed with records in NAME.tsv, once.

cattle() { gsim-pop -q --preset cattle --seed 7 "$@"; }

# larger SAMPLE is cattle with litters of 14.
larger() {
  gsim-pop --preset cattle --print-design | sed '/^\[recent\]/,$ s/^litter_size.*/litter_size = 14/' >larger.toml
  gsim-pop -q --design larger.toml --seed 7 --sample "$1"
}

genotypes() {
  case $1 in
  cattle | gaps) cattle ;;
  mini) gsim-pop -q --preset mini --seed 7 ;;
  all) cattle --sample all ;;
  parents) cattle --sample G0:all ;;
  small) cattle --markers 2003 --sample 211 ;;
  odd) cattle --markers 30011 --sample 1237 ;;
  inbred) cattle --markers 20000 | gsim-pop -q breed --doubled-haploids --progeny 1001 ;;
  tall) cattle --markers 1000 --sample 5000 ;;
  wide) cattle --markers 500000 --sample 300 ;;
  tenfold) larger G1-G4:15000,G5:5000 ;;
  huge) larger G1-G5:100000 ;;
  esac
}

need() {
  [[ -e $1.tsv ]] && return
  genotypes "$1" >made.arrows
  gsim-pop -q convert made.arrows -o "$1.bed"
  [[ $1 == gaps ]] && python "$here/peers.py" lose_calls gaps
  case $1 in
  inbred) gsim-pheno -q made.arrows --h2 0.3 -o "$1.tsv" ;;
  huge) gsim-pheno -q made.arrows --h2 0.3 --d2 0.15 --test 1000 -o "$1.tsv" ;;
  *) gsim-pheno -q made.arrows --h2 0.3 --d2 0.15 -o "$1.tsv" ;;
  esac
  rm made.arrows
}

# once FILE COMMAND... runs the command unless the file is there.
once() { [[ -e $1 ]] || "${@:2}" >/dev/null; }

describe() {
  printf '%s x %s' "$(wc -l <"$1.fam")" "$(wc -l <"$1.bim")" | sed -E ':a; s/([0-9])([0-9]{3})\b/\1,\2/; ta'
  case $1 in
  gaps) printf ', 5%% missing' ;;
  inbred) printf ', inbred' ;;
  esac
}
