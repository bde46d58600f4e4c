"""Templates, and users' text made fit for them."""

import re
from typing import Any

import jinja2

# XML forbids most of these even as character references.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile("[\t\n\x0b\x0c\r\x85\u2028\u2029]")


def printable(text: str, limit: int | None = None) -> str:
    """One line that XML accepts, cut to `limit` characters.

    >>> printable("a\\nlong line", limit=7)
    'a long…'
    """
    if limit is not None and len(text) > limit:
        text = text[: limit - 1] + "…"
    return _UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub(" ", text))


def render(template: str, **values: Any) -> str:
    """Fill a template. Every string that is not `Markup` is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("amrpipe.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template).render(values)
