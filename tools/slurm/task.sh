# Runs one shard, or goes on with it. `submit` puts this after lines that set $shards, $n_shards
# and $runners, and leave the `tilecheck run` command in "$@".
# shellcheck shell=sh disable=SC2154

requeue() {
    # A case that never fits the time limit must not hold its node for ever.
    [ "${SLURM_RESTART_COUNT:-0}" -lt 100 ] || return
    echo "tilecheck: requeueing, to resume"
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
}

"$@" --shard "$SLURM_ARRAY_TASK_ID/$n_shards" --out "$shards/$SLURM_ARRAY_TASK_ID" --resume \
    -j "${runners:-${SLURM_CPUS_ON_NODE:-1}}" &
run=$!

# Slurm sends USR1 shortly before the time limit, and TERM when it ends the task itself.
is_out_of_time=
trap 'is_out_of_time=yes; kill -TERM "$run"' USR1
trap 'kill -TERM "$run"' TERM

# A trap cuts `wait` short, so wait again until the run has really gone.
while :; do
    wait "$run"
    status=$?
    kill -0 "$run" 2>/dev/null || break
done

case $status in
0 | 1) exit 0 ;; # the shard is finished; verdicts are the merge job's to report
137) requeue ;;  # killed
*) [ -z "$is_out_of_time" ] || requeue ;;
esac
exit "$status"
