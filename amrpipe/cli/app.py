"""The table of commands."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from amrpipe import __version__

# command -> the module of this package that has a function of that name
_COMMANDS = {
    "parse": "parse",
    "align": "align",
    "score": "score",
    "compare": "score",
    "draw": "draw",
    "run": "run",
    "init": "run",
    "fetch": "fetch",
    "train": "train",
    "import-runs": "tracking",
}
_PASSES_FLAGS_ON = {"ignore_unknown_options": True, "allow_interspersed_args": False}


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """The app for one command line. It loads only the command that is named, to start fast."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    named = arguments[0] if arguments else None
    if named == "stage":
        app.add_typer(import_module("amrpipe.cli.stages").app, name="stage")
        return app
    for name in [named] if named in _COMMANDS else _COMMANDS:
        module = import_module(f"amrpipe.cli.{_COMMANDS[name]}")
        register = app.command(name, context_settings=_PASSES_FLAGS_ON if name == "run" else None)
        register(getattr(module, name.replace("-", "_")))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"amrpipe {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Train, run and score an English AMR parser with latent alignments."""
