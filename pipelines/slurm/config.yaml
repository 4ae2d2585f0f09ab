# A Snakemake 7 profile for Slurm: snakemake --profile pipelines/slurm. Add your partition or account to sbatch.
cluster: sbatch --parsable --job-name=gsim-{rule} --cpus-per-task={threads} --mem={resources.mem_mb} --output=.snakemake/slurm-%j.log
cluster-cancel: scancel
jobs: 100
latency-wait: 30
