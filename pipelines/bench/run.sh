#!/usr/bin/env bash
# Prints one section of the table of speeds, in Markdown. The Makefile sets up PATH.
# Usage: run.sh WORK_FOLDER SECTION, or, for one row: run.sh WORK_FOLDER on DATA JOB
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1" && cd "$1" && shift
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE # so that OpenBLAS picks its best kernels
source "$here/data.sh"
source "$here/jobs.sh"

# measure COMMAND prints the seconds, the peak MB, and the seconds that a script reports for its computation alone.
# It takes the median of as many runs, up to 9, as start within 8 s.
measure() {
  local first=$SECONDS runs=0 start
  while ((runs++ < 9 && (runs == 1 || SECONDS - first < 8))); do
    rm -f out.* && echo 0 >core
    start=$EPOCHREALTIME
    /usr/bin/time -f %M -o memory bash -o pipefail -c "$1" >log 2>&1 || { cat log >&2 && exit 1; }
    awk -v from="$start" -v to="$EPOCHREALTIME" 'NR == 1 { mb = $1 / 1000; next } { core += $1 } END { print to - from, mb, core }' memory core
  done | sort -g | awk '{ row[NR] = $0 } END { print row[int((NR + 1) / 2)] }'
}

# row JOB COMMAND [PEER PEER_COMMAND]. OURS and THEIRS are put before the commands; with ALONE, the peer is left out.
row() {
  local ours theirs= peer=${3:-}
  [[ ${ALONE:-} ]] && peer=
  ours=$(measure "${OURS:-}$2")
  [[ $peer ]] && theirs=$(measure "${THEIRS:-}$4")
  echo "$ours $theirs" | JOB=$1 awk -v data="$data${NOTE:-}" -v peer="$peer" '{
    printf "| %s | %s | %.3g s | %.0f | %s |", ENVIRON["JOB"], data, $1, $2, peer
    printf peer ? " %.3g s | %.0f | %.1fx |" : " | | |", $4, $5, $4 / $1
    printf $6 ? " %.1fx |\n" : " |\n", $6 / $1 }'
}

# on DATA JOB... runs jobs, each with its arguments in one word.
on() {
  local name=$1 data job
  need "$name"
  data=$(describe "$name")
  for job in "${@:2}"; do
    set -- $job
    "$1" "$name" "${@:2}"
  done
}

heading() {
  printf '\n### %s\n\n' "$1"
  echo '| job | individuals x markers | gsim | MB | peer | its time | its MB | ratio | computing alone |'
  echo '|---|---|---|---|---|---|---|---|---|'
}

headline() {
  heading 'The main jobs'
  data='2,000 x 50,000' row '`gsim-pop --preset cattle`' 'gsim-pop --preset cattle -o out.arrow'
  on all g gd
  on cattle pheno g gblup gblup_d given 'bayesb 600' 'ordinal 600' bayesr_d 'rf 1000' svr ann predict score
  on mini 'bayesb 12000' 'ordinal 12000' svr_e1071
  on parents 'breed 10,000' 'mate 100 1,500'
}

shapes() {
  heading 'Other shapes'
  for name in small odd gaps inbred tall wide; do on $name g gblup bayesb rf svr predict from_vcf; done
}

inputs() {
  heading 'Files, text and pipes'
  on cattle from_vcf 'from_vcf vcf.gz' to_vcf to_vcf_gz filter g_from_text piped
}

processors() {
  local jobs=(g gblup_d bayesb rf svr) one='taskset -cp 0 $$ && '
  heading 'One core, AVX2 and plain Go'
  NOTE=', one core' OURS=$one THEIRS=$one on cattle "${jobs[@]}" predict from_vcf
  NOTE=', AVX2' OURS='export GODEBUG=cpu.avx512f=off && ' THEIRS='export OPENBLAS_CORETYPE=Haswell && ' on cattle "${jobs[@]}"
  NOTE=', plain Go' OURS="PATH=$PWD/purego:\$PATH && " on cattle "${jobs[@]}"
}

tenfold() {
  heading 'Ten times the individuals'
  on tenfold predict from_vcf filter
  ALONE=1 on tenfold pheno g gblup_d 'bayesb 600' 'rf 1000' svr ann score 'mate 300 2,000'
  on parents 'breed 100,000'
  rm -f tenfold.vcf
}

scale() {
  heading '100,000 animals'
  need huge
  data='100,000 x 50,000' row '`gsim-pop`' 'gsim-pop --design larger.toml --sample G1-G5:100000 -o out.arrow'
  ALONE=1 on huge gblup bayesr_d
  data='100,000 x 50,000' row 'G, `--part 20/20`' 'gsim-grm huge.bed --part 20/20 -o out.arrow'
}

"$@"
rm -f out.*
