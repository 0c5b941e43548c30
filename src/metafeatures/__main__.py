"""`python -m metafeatures`."""

import sys

from metafeatures.cli import main

if __name__ == "__main__":
    sys.exit(main())
