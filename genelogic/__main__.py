import sys

from genelogic.cli import program

sys.exit(program())
