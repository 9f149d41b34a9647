#!/bin/sh
# Segments a study in shards with GNU parallel, then merges them. Run it again to resume.
#
#   sh gnu-parallel.sh SHARDS OUT INPUT... [OPTION...]
#   sh gnu-parallel.sh 8 results study --model model.json
#
# To spread the shards over machines that share this folder: PARALLEL="--sshloginfile hosts --workdir ."
set -eu
shards=$1
out=${2%/}
shift 2

# A shard with an unreadable file ends with code 1 but is complete. `merge` refuses one that is not.
seq "$shards" | parallel --quote \
  thermologit segment "$@" --workers 1 --shard "{}/$shards" --out "$out-shards/$shards/{}" || true

thermologit merge "$out-shards/$shards"/* --out "$out"
