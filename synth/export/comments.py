"""Users' text inside a comment, where it must stay text."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from synth.learning.hypothesis import Hypothesis


class Output(NamedTuple):
    hypothesis: Hypothesis
    target: str
    certificate: str


def outputs_comment(marker: str, outputs: Sequence[Output]) -> str:
    return "\n".join(header_comment(marker, target, h.text, bound) for h, target, bound in outputs)


def header_comment(marker: str, target: str, program: str, certificate: str) -> str:
    """The program and its certificate, as line comments."""
    paragraphs = (_printable(f"{target} = {program}"), _printable(f"Error: {certificate}"))
    lines = (
        line for text in paragraphs for line in textwrap.wrap(text, 96, subsequent_indent="  ")
    )
    return "\n".join(f"{marker} {line}" for line in lines)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
