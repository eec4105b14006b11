"""Coverage of words, for a program that lists some: any word that no example has may be missing
from the list. So may a character, where characters are listed.

A word is cleared by an example. Beside a keyword, that takes one of the same class, or examples of
two classes. It also clears the words that stand in its *place*, between the same kinds of token.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.doubt.coverage import Coverage, Family
from synth.learning.doubt.features import EDGE, Aspect, Feature
from synth.learning.doubt.paths import Part, Path, Tracer
from synth.learning.doubt.verdicts import Unseen
from synth.operators.roles import Role
from synth.operators.text.patterns import matched_texts
from synth.operators.text.phrases import WHOLE_WORD, words_of

MOST_ROWS = 500
SHORT_WORD = 4  # letters: a longer one that is rare is taken for data, if such words are common
OPEN_SHARE = 0.25  # of the rows, with a word that no other row has
ENOUGH_IN_A_PLACE = 3  # cleared words
MANY_WORDS = 12  # so many are data, such as cities
LISTED, OTHER, NUMBER = "listed", "word", "number"

Place = tuple[str, str]
Words = dict[str, Place]


class Shown(NamedTuple):
    """An example that the program gets right."""

    row: Row
    label: str


class WordReader:
    """Of the words that one list is given."""

    def __init__(self, tracer: Tracer, part: Part) -> None:
        semantics, node = tracer.hypothesis.semantics, part.node
        self.name, self.number = part.operator.name, part.number
        self.is_classing = Role.CLASSES in part.operator.roles
        table = semantics.compile(node.children[1])(())
        groups = (entry[1] if self.is_classing else [entry[0]] for entry in table)
        keys = table if isinstance(table[0], str) else [key for keys in groups for key in keys]
        self.keys = {word for key in keys for word in self._tokens(key)}
        read = next(semantics.grammar.columns_read(node))
        self.column = semantics.grammar.columns.names.index(read)
        self.subject, self.result = semantics.compile(node.children[0]), semantics.compile(node)

    def family(self, slot: str) -> Family:
        return self.column, Aspect.LISTED, f"{self.number} {slot}"

    def listed_in(self, row: Row) -> set[str]:
        return self.keys.intersection(self._tokens(self.subject(row) or ""))

    def words(self, row: Row) -> Words:
        """Those that would change the output, were they listed."""
        is_edge = self.name in ("drop_leading", "drop_trailing")
        tokens = self._tokens((self.result if is_edge else self.subject)(row) or "")
        if is_edge:  # its place is the word beside it
            ends = tokens if self.name == "drop_leading" else tokens[::-1]
            return {ends[0]: (ends[1], "")} if ends[1:] else {}
        kinds = [EDGE, *map(self._kind, tokens), EDGE]
        places = zip(tokens, kinds, kinds[2:], strict=False)
        return {word: (left, right) for word, left, right in places if self._may_be_listed(word)}

    def _tokens(self, text: str) -> list[str]:
        if self.name == "translate":
            return list(text)
        has_marks = self.name in ("by_keyword", "replace_words", "remove_words")
        return matched_texts(text.lower(), rf"{WHOLE_WORD}|\S") if has_marks else words_of(text)

    def _kind(self, token: str) -> str:
        if token in self.keys:
            return OTHER if self.is_classing else LISTED
        return NUMBER if re.search(r"\d", token) else OTHER if token[0].isalnum() else token

    def _may_be_listed(self, token: str) -> bool:
        if self.name == "translate":
            return not token.isascii() or any(map(str.isascii, self.keys))
        if self.name == "respell":
            return len(token) <= max(SHORT_WORD, *map(len, self.keys)) and token.isalpha()
        return token in self.keys or not re.search(r"\d", token)


def word_readers(tracer: Tracer, path: Path) -> list[WordReader]:
    lists = (part for part, _ in tracer.visits(path) if part.lists_words)
    return [WordReader(tracer, part) for part in lists]


def unseen_words(reader: WordReader, coverage: Coverage, path: Path, row: Row) -> Iterator[Unseen]:
    known, needed, suspects = (
        coverage.seen.get(reader.family(slot)) for slot in ("known", "needed", "suspect")
    )
    words, scope = reader.words(row), path * reader.is_classing
    for word in words if known is not None else ():
        is_data = suspects is not None and len(word) > SHORT_WORD and word not in suspects
        if not (word in (known or ()) or is_data):
            yield Unseen(scope, reader.column, Feature(Aspect.LISTED, "", word))
    for word in sorted((needed or frozenset()).difference(words)):
        yield Unseen(scope, reader.column, Feature(Aspect.LISTED, "", word), is_absent=True)


class WordEvidence:
    """What the examples, and the blank rows, show of the words that one list is given."""

    def __init__(self, reader: WordReader, examples: Sequence[Shown], blank: Sequence[Row]) -> None:
        self.reader, self.examples = reader, examples
        rows = [*(row for row, _ in examples), *blank[:MOST_ROWS]]
        self.words = {row: reader.words(row) for row in rows}
        self.counts = Counter(word for row in rows for word in self.words[row])
        rare = sum(any(self.counts[word] == 1 for word in self.words[row]) for row in rows)
        self.is_open = rare >= OPEN_SHARE * len(rows) and bool(blank)
        self.places: dict[str, set[Place]] = defaultdict(set)
        for words in self.words.values():
            for word, place in words.items():
                self.places[word].add(place)
        self.neutral = self._neutral() if reader.is_classing else set()
        self.cleared = self.neutral | self._spread() if reader.is_classing else self._unlisted()

    def families(self, own: Sequence[Row], *, is_default: bool) -> dict[Family, frozenset[str]]:
        """For the rows on one path, given its examples."""
        reader, known, found = self.reader, set(self.cleared), {}
        if reader.is_classing:
            name = reader.result(own[0])
            alike = (row for row, _ in self.examples if reader.result(row) == name)
            known.update(*map(self.words.__getitem__, alike))
            shared = set.intersection(*(set(self.words[row]) for row in own)) - self.neutral
            found["needed"] = {word for word in shared if self.counts[word] > 1 and not is_default}
        if self.is_open and not is_default:
            found["suspect"] = {word for word, n in self.counts.items() if n > 1} - known
        return {reader.family(s): frozenset(w) for s, w in (found | {"known": known}).items()}

    def _neutral(self) -> set[str]:
        """Words that decide no class, and marks that some example has."""
        shown = self._by_word(dict(self.examples).get)
        neutral = {w for w, labels in shown.items() if len(labels) > 1 or not w[0].isalnum()}
        return neutral - self.reader.keys

    def _spread(self) -> set[str]:
        """Words that go with several classes, where neutral ones stand, and so do many others."""
        spread = {w for w, names in self._by_word(self.reader.result).items() if len(names) > 1}
        alike = (spread & self._placed_like(self.neutral, set())) - self.reader.keys
        return alike if len(alike) >= MANY_WORDS else set()

    def _unlisted(self) -> set[str]:
        keys, name = self.reader.keys, self.reader.name
        shown = keys.union(*(self.words[row] for row, _ in self.examples))
        if name in ("drop_leading", "drop_trailing"):  # what has one neighbour is part of a name
            settled = {w for w, places in self.places.items() if len(places) == 1 < self.counts[w]}
            return shown | {word for word in settled if len(word) > SHORT_WORD - 1}
        return shown if name == "translate" else shown | self._placed_like(shown - keys, keys)

    def _by_word(self, class_of: Callable[[Row], str | None]) -> Mapping[str, set[str]]:
        classes = defaultdict(set)
        for row, words in self.words.items():
            if (name := class_of(row)) is not None:
                for word in words:
                    classes[word].add(name)
        return classes

    def _placed_like(self, cleared: set[str], listed: set[str]) -> set[str]:
        """The words that stand only where several cleared ones do, and no listed one."""
        counts = Counter(p for word in cleared if word[0].isalnum() for p in self.places[word])
        safe = {place for place, n in counts.items() if n >= ENOUGH_IN_A_PLACE}
        safe.difference_update(*(self.places[word] for word in listed))
        return {word for word in self.counts if self.places[word] <= safe and word[0].isalnum()}
