"""The `pairwright` command."""

import signal
import sys

from ._native import _command


def main() -> None:
    """Runs the command line and exits with its status."""
    # Python's own handler would only take effect once the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_command(["pairwright", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
