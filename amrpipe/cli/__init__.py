"""The commands. Only this package prints errors and exits."""

import logging
import sys

from amrpipe.errors import AmrpipeError

log = logging.getLogger("amrpipe")


def main() -> None:
    from amrpipe.cli.app import build_app
    from amrpipe.cli.messages import show_messages

    show_messages()
    try:
        build_app(sys.argv[1:])(prog_name="amrpipe")
    except AmrpipeError as error:
        log.error("%s", error)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        log.error("%s%s", place, error.strerror or error)
        sys.exit(1)
    except Exception:
        log.critical("Unexpected failure; please report it.", exc_info=True)
        sys.exit(1)
