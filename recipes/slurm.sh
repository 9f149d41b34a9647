#!/bin/sh
# Segments a study as a Slurm job array, and merges the shards when all have ended. Run it again to resume.
#
#   sh slurm.sh SHARDS OUT INPUT... [OPTION...]
#   sh slurm.sh 40 results study --model model.json
#
# Choose the queue in sbatch's own variables (SBATCH_PARTITION, SBATCH_ACCOUNT, SBATCH_TIMELIMIT), and the
# cores of each shard in CORES. The nodes need `thermologit` on their PATH, and must share this folder.
set -eu
shards=$1
out=${2%/}
shift 2
mkdir -p "$out-shards/logs"

array=$(sbatch --parsable --job-name thermologit --array "1-$shards" --cpus-per-task "${CORES:-4}" \
  --output "$out-shards/logs/%a.log" /dev/stdin "$shards" "$out" "$@" <<'JOB'
#!/bin/sh
shards=$1
out=$2
shift 2
exec thermologit segment "$@" --workers "$SLURM_CPUS_PER_TASK" \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out-shards/$shards/$SLURM_ARRAY_TASK_ID"
JOB
)

# `afterany`, because a shard with an unreadable file ends with code 1 but is complete. `merge` refuses one that is not.
sbatch --job-name thermologit-merge --dependency "afterany:${array%%;*}" \
  --output "$out-shards/logs/merge.log" /dev/stdin "$shards" "$out" <<'JOB'
#!/bin/sh
exec thermologit merge "$2-shards/$1"/* --out "$2"
JOB
