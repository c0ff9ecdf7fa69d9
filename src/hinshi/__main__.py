"""`python -m hinshi` is the `hinshi` command."""

import sys

from hinshi.cli import main

if __name__ == "__main__":
    sys.exit(main())
