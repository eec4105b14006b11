"""Reading a .lark file, and those it imports, into a `Syntax`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import lark
from lark.load_grammar import _parse_grammar  # the only step before a file is written out

from synth.errors import InputError
from synth.language.lark_limits import MOST_PRODUCTIONS, Definitions
from synth.language.program import Production
from synth.language.syntax import LONE_TERMINAL, Syntax, short_name

LARGEST_FILE = 200_000  # bytes
MOST_IMPORTS = 200
WEIGHTS = (1e-6, 1e6)
_MALFORMED = "a repetition, range, priority or literal in it is malformed"
_LARKS_OWN = Path(lark.__file__).with_name("grammars")

# Whatever may hide an arrow, or else an alias.
_ALIAS = re.compile(
    r"""//.*|\#.*|"(?:\\.|[^"\\\n])*"|/(?:\\.|[^/\\\n])+/|^\s*%import.*"""
    r"|->[ \t]*(?P<alias>[a-z_][a-z0-9_]*)(?=(?P<rest>.*))",
    re.MULTILINE,
)
_WEIGHTED_TERMINAL = re.compile(
    r"""^(\s*(?:\||[?!]?[a-z]\w*:)\s*(?:[A-Z]\w*|"(?:\\.|[^"\\\n])*"))(?=[ \t]*//\s*weight\b)""",
    re.MULTILINE,
)
_WEIGHT = re.compile(r"//\s*weight\b\s*(\S*)")


class _Alias(NamedTuple):
    operator: str
    weight: float
    place: str


def read_lark(path: Path, name: str, libraries: Sequence[Path]) -> Syntax:
    """Imports are looked for beside the file, then in the `libraries`."""
    sources = _Sources(path, libraries)
    try:
        sources.check_size()
        parser = lark.Lark(sources.read(path), import_paths=[sources.find], source_path=str(path))
    except InputError:
        raise
    except RecursionError:
        raise InputError(f"{path}: its brackets or terminals are nested too deeply") from None
    except (lark.LarkError, re.error, OverflowError, ValueError, AssertionError) as error:
        wrapped = getattr(error, "orig_exc", error)
        said = str(wrapped) if isinstance(wrapped, lark.LarkError | re.error) else _MALFORMED
        cause = re.sub(r"\s+", " ", said.strip().partition("\n\n")[0])
        if cause == "Using an undefined rule: NonTerminal('start')":
            cause = "it has no rule named start, which is where a program begins"
        raise InputError(f"{path}: {cause}") from None
    if len(parser.rules) > MOST_PRODUCTIONS:
        raise InputError(f"{path}: over the limit of {MOST_PRODUCTIONS:,} alternatives")
    patterns = {terminal.name: terminal.pattern for terminal in parser.terminals}
    places: dict[Production, str] = {}
    seen: set[str] = set()
    for rule in parser.rules:
        production, place = _production(rule, patterns, sources, path)
        if rule.alias in seen or production.rule.startswith("__"):
            raise InputError(
                f"{place}: repetition, options and groups give one operator several shapes; "
                "write each alternative out, with recursion for lists"
            )
        seen.update([rule.alias] if rule.alias else [])
        places[production] = place
    used = {slot for production in places for slot in production.slots}
    terminals = {str(n): pattern.to_regexp() for n, pattern in patterns.items() if n in used}
    ignored = tuple(patterns[token].to_regexp() for token in parser.ignore_tokens)
    if undefined := used - set(terminals) - {production.rule for production in places}:
        raise InputError(f"{path}: {min(undefined)} is declared but has no pattern")
    return Syntax(name, tuple(places), terminals, ignored, places=places)


def _production(
    rule: Any, patterns: dict[str, Any], sources: "_Sources", path: Path
) -> tuple[Production, str]:
    origin = str(rule.origin.name)
    place = f"{path}, rule {short_name(origin)}"
    layout: list[str | None] = []
    slots: list[str] = []
    for symbol in rule.expansion:
        pattern = patterns.get(symbol.name)
        if pattern is not None and pattern.type == "str":
            layout.append(pattern.value)
        else:
            layout.append(None)
            slots.append(str(symbol.name))
    if rule.alias:
        operator, weight, line = sources.aliases[int(rule.alias.rpartition("_")[2])]
        place = f"{line}, rule {short_name(origin)}"
        return Production(operator, origin, tuple(layout), tuple(slots), weight), place
    if len(layout) == 1 and rule.expansion[0].is_term:
        return Production(LONE_TERMINAL, origin, tuple(layout), tuple(slots)), place
    is_free = rule.options.expand1 and len(slots) == 1 and slots[0] not in patterns
    if not is_free and not origin.startswith("__"):
        written = " ".join(short_name(symbol.name) for symbol in rule.expansion)
        raise InputError(
            f"{place}: the alternative `{written}` needs an operator (`-> name`). Only a lone "
            f"terminal may go without, or one rule with punctuation, and that only in "
            f"`?{short_name(origin)}`"
        )
    return Production("", origin, tuple(layout), tuple(slots)), place


class _Sources:
    """Reads grammar files for lark, numbering each alias to remember its weight and line."""

    def __init__(self, top: Path, libraries: Sequence[Path]) -> None:
        self.top, self.libraries = top, libraries
        self.aliases: list[_Alias] = []

    def check_size(self) -> None:
        """Refuse what lark would never finish with: circular imports, and sheer size."""
        definitions = Definitions()
        chains: list[tuple[Path, ...]] = [(self.top,)]
        for chain in chains:
            importers, path = chain[:-1], chain[-1]
            if any(map(path.samefile, importers)):
                circle = " -> ".join(file.name for file in chain)
                raise InputError(f"{self.top}: a grammar may not import itself ({circle})")
            if len(chains) > MOST_IMPORTS:
                raise InputError(f"{self.top}: over the limit of {MOST_IMPORTS} imported files")
            statements = _parse_grammar(_text_of(path), str(path))  # type: ignore[no-untyped-call]
            with _naming(path):
                definitions.add(statements)
            chains += [(*chain, file) for file in self._imports(path, statements)]
        with _naming(self.top):
            definitions.check()

    def _imports(self, importer: Path, statements: Any) -> Iterator[Path]:
        wanted = {}
        for statement in statements.find_data("import"):
            dotted, *names = statement.children
            has_list = names and isinstance(names[0], lark.Tree)
            if parts := dotted.children if has_list else dotted.children[:-1]:
                wanted["/".join(parts) + ".lark"] = dotted.data == "import_rel"
        for name, is_relative in wanted.items():
            if path := self._located(str(importer.parent) if is_relative else None, name):
                yield path
            elif is_relative or not (_LARKS_OWN / name).is_file():
                raise InputError(f"{importer}: cannot find the imported grammar {name}")

    def _located(self, base: Any, name: str) -> Path | None:
        """A file named like a library's means the library's when it imports that name."""
        folders = [Path(base)] if isinstance(base, str) else [self.top.parent, *self.libraries]
        found = [folder / name for folder in folders if (folder / name).is_file()]
        others = [path for path in found if not path.samefile(self.top)]
        return next(iter(others if others or (_LARKS_OWN / name).is_file() else found), None)

    def find(self, base: Any, name: str) -> tuple[str, str]:
        if path := self._located(base, name):
            return str(path), self.read(path)
        raise FileNotFoundError(name)  # lark looks among its own

    def read(self, path: Path) -> str:
        text = _text_of(path)

        def numbered(match: re.Match[str]) -> str:
            if not match["alias"]:
                return match[0]
            line = text.count("\n", 0, match.start()) + 1
            place = f"{path}, line {line}"
            self.aliases.append(_Alias(match["alias"], _weight(match["rest"], place), place))
            return f"-> {match['alias']}_{len(self.aliases) - 1}"

        return _ALIAS.sub(numbered, _WEIGHTED_TERMINAL.sub(rf"\1 -> {LONE_TERMINAL}", text))


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path}: a grammar file may hold at most {LARGEST_FILE:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read the grammar {path}: {error}") from None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _weight(rest_of_line: str, place: str) -> float:
    comment = _WEIGHT.search(rest_of_line)
    if not comment:
        return 1.0
    written = comment[1].rstrip(",;:")
    if not re.fullmatch(r"\d+\.?\d*", written) or not WEIGHTS[0] <= float(written) <= WEIGHTS[1]:
        raise InputError(f"{place}: a weight must be a positive number, up to a million")
    return float(written)
