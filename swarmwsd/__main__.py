"""`python -m swarmwsd`."""

import sys

from swarmwsd.cli import main

if __name__ == "__main__":
    sys.exit(main())
