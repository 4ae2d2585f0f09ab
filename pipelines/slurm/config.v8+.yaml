# The same for Snakemake 8, which needs snakemake-executor-plugin-cluster-generic.
executor: cluster-generic
cluster-generic-submit-cmd: sbatch --parsable --job-name=gsim-{rule} --cpus-per-task={threads} --mem={resources.mem_mb} --output=.snakemake/slurm-%j.log
cluster-generic-cancel-cmd: scancel
jobs: 100
latency-wait: 30
