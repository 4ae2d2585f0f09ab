#!/usr/bin/env bash
# Installs the programs that gsim is compared with: plink2 from Debian, and R and Python from conda-forge into the given folder.
set -euo pipefail
dpkg -s plink2 time >/dev/null 2>&1 || apt-get install -y --no-install-recommends plink2 time
micromamba create -y -p "$1" -c conda-forge r-base r-bglr r-e1071 r-gaston numpy polars scikit-learn
