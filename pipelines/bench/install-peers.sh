#!/usr/bin/env bash
# Installs the programs that run.sh compares gsim with, into the given folder. Put its bin on PATH.
set -euo pipefail
apt-get install -y --no-install-recommends plink2 bcftools time
micromamba create -y -p "$1" -c conda-forge r-base r-bglr r-e1071 r-gaston numpy scikit-learn
