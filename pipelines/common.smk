"""What the Snakefiles share."""
from pathlib import Path

from snakemake.utils import min_version

min_version("7.0")
OUT = config.get("OUT", "results")


def rows(variable, table):
    """The rows of a table beside the Snakefile, with - between the fields, unless --config lists them."""
    if variable in config:
        return str(config[variable]).split()
    return ["-".join(line.split()) for line in Path(workflow.basedir, table).read_text().splitlines()[1:]]


def fit(methods, flags=""):
    """A pipe of fitters."""
    return "".join(" gsim-fit -q " + method + " " + flags + " --threads {threads} |" for method in methods.split())
