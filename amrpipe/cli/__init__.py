"""The commands. Only this package prints errors and exits."""

import sys

from amrpipe.errors import AmrpipeError


def main() -> None:
    from amrpipe.cli.app import app

    try:
        app(prog_name="amrpipe")
    except AmrpipeError as error:
        sys.exit(f"amrpipe: {error}")
