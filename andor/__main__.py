"""``python -m andor``."""

import sys

from andor.cli import main

sys.exit(main())
