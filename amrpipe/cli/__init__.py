"""The commands. Only this package prints errors and exits."""

import atexit
import gc
import os
import sys

from amrpipe.cli.messages import log, show_messages
from amrpipe.errors import AmrpipeError


def main() -> None:
    # Importing torch and MLflow makes a million lasting objects. Searching them for garbage, over
    # and over and again at exit, would take a third of a short job's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    show_messages()
    try:
        _dispatch(sys.argv[1:])
    except AmrpipeError as error:
        log.error("%s", error)
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush fails
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        log.error("%s%s", place, error.strerror or error)
        sys.exit(1)
    except Exception:
        log.critical("Unexpected failure; please report it.", exc_info=True)
        sys.exit(1)


def _dispatch(arguments: list[str]) -> None:
    from amrpipe.cli.quick_score import quick_score

    if not quick_score(arguments):
        from amrpipe.cli.app import build_app

        build_app(arguments)(arguments, prog_name="amrpipe")
