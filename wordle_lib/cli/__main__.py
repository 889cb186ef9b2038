import sys

from wordle_lib.cli import main

sys.exit(main())
