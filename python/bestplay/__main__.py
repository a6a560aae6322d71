"""The `bestplay` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only sets a flag, which the program never looks at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(["bestplay", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
