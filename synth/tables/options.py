"""The choices that settle what a file leaves open."""

from dataclasses import dataclass

from synth.arguments import whole_number
from synth.errors import InputError

_MARK_NAMES = {"comma": ",", "point": ".", "semicolon": ";", "pipe": "|", "tab": "\t", "\\t": "\t"}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. None means: tell from the file.

    `delimiter` and `decimal` are a character or its name, such as "tab" or "comma". `skip` is the
    number of lines above the table.
    """

    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    sheet: str | None = None
    decimal: str | None = None
    skip: int | None = None

    def __post_init__(self) -> None:
        for field in ("delimiter", "decimal"):
            mark = getattr(self, field)
            object.__setattr__(self, field, _MARK_NAMES.get(mark, mark))
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(f"--delimiter must be one character or 'tab', not {self.delimiter!r}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be 'point' or 'comma', not {self.decimal!r}")
        if self.skip is not None:
            object.__setattr__(self, "skip", whole_number("skip", self.skip))
        if self.skip is not None and self.skip < 0:
            raise InputError(f"--skip must be 0 or more, not {self.skip}")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"--encoding {self.encoding} is not known; usual ones are utf-8, cp1252 and utf-16"
            ) from None
