import sys

from genelogic.cli import main

sys.exit(main())
