"""Classes by a whole text, or by keywords: a decision list, by greedy covering as in Rivest's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import groupby, pairwise
from math import prod
from operator import or_

from synth.operators.classifying import plain
from synth.operators.declaration import Items
from synth.operators.text.phrases import words_of
from synth.search.sketches import Sketch, column, listed
from synth.search.strategies.dates_and_numbers.examples import Change, Evaluated, Examples
from synth.search.strategies.tables import Proposal

MOST_ENTRIES = 40
MOST_DEFAULTS = 12  # classes that are tried as the one for no match
DEFAULT_COST = 4.5  # in entries, where its name does not say so
CLASH_COST = 6  # of a keyword that always shares its row with one of another class
KEY_PARTS: tuple[Change, ...] = (
    (("keep", ("alnum_pattern",)),),
    *((("match", (name,), n),) for name in ("word_pattern", "digits_pattern") for n in (0, -1)),
    (("field", ("literal_pattern", "@"), -1),),
)
CODE_STARTS: tuple[Change, ...] = tuple((("prefix", size),) for size in (1, 2, 3, 4))

_NO_MATCH = re.compile(r"(?i)\W*|others?|misc\w*|un(known|cat\w*|class\w*)|none|no( match)?|n/?a")

Entries = list[tuple[str, str]]  # each key with its class, in order of precedence


def recodings(examples: Examples) -> Iterator[Proposal | None]:
    """Of a cell, or of a part that is the same in more rows than the cell is."""
    labels, names = examples.problem.goal, examples.problem.grammar.columns.names
    for name, texts in zip(names, zip(*examples.problem.rows, strict=True), strict=False):
        cells, most = Evaluated(column(name), texts), MOST_ENTRIES
        are_codes = all(re.search("[0-9]", text) for text in texts)
        for change in ((), *KEY_PARTS, *CODE_STARTS * are_codes):
            part = examples.changed(cells, change) if len(set(labels)) <= most else None
            if not part:
                continue
            keys = list(map(plain, part.values))
            entries = list(dict.fromkeys(zip(keys, labels, strict=True)))
            if 1 < len(set(labels)) <= len(entries) == len(set(keys)) <= most:
                others = [plain(text) for text in examples.elsewhere(part) if text is not None]
                recurring = sum(n > 1 or key in others for key, n in Counter(keys).items())
                is_telling = not change or (len(entries) < len(keys) and keys != list(labels))
                if 2 * recurring >= len(entries) and is_telling:
                    most = len(entries) - 1
                    yield from _with_defaults("recode", part.sketch, _grouped(entries), labels)
            yield None


def by_keywords(examples: Examples) -> Iterator[Proposal | None]:
    problem, labels = examples.problem, examples.problem.goal
    if not 1 < len(set(labels)) <= min(MOST_ENTRIES, len(labels) - (not problem.unlabelled)):
        return
    for position, name in enumerate(problem.grammar.columns.names):
        texts = [row[position] for row in (*problem.rows, *problem.unlabelled)]
        examples.spend(sum(10 + len(text) for text in texts))
        if not any(len(words_of(text)) > 1 for text in texts[: len(labels)]):
            continue
        cover = _Cover(examples, list(map(_phrases, texts)))
        defaults = [None, *list(dict.fromkeys(labels))[:MOST_DEFAULTS]]
        covers = [(found, default) for default in defaults if (found := cover.entries(default))]
        for found, default in sorted(covers, key=lambda pair: cover.cost(*pair))[:1]:
            if 2 * sum(cover.counts[key] > 1 for key, _ in found) > len(found):
                sketch = "by_keyword", column(name), listed(cover.grouped(found, default))
                whole = sketch if default is None else ("or_else", sketch, default)
                yield Proposal(whole, len(labels) - labels.count(default) - len(found))
        yield None


def _with_defaults(
    operator: str, subject: Sketch, groups: Items, labels: Sequence[str]
) -> Iterator[Proposal]:
    """Each row of a class that is named for having no match needs no entry."""
    default = next((name for name, keys in groups if _NO_MATCH.fullmatch(name) and keys[1:]), None)
    kept = [group for group in groups if group[0] != default or len(groups) == 2]
    sketch, entries = (operator, subject, listed(kept)), sum(len(keys) for _, keys in groups)
    whole = sketch if len(kept) == len(groups) else ("or_else", sketch, default)
    yield Proposal(whole, len(labels) - min(entries, len(groups) + 1))


def _grouped(entries: Entries) -> Items:
    names = dict.fromkeys(name for _, name in entries)
    return tuple((name, tuple(key for key, own in entries if own == name)) for name in names)


def _phrases(text: str) -> dict[str, None]:
    """Its words that have no digits, and then each two of them that only a space parts."""
    words = [word for word in words_of(text) if not re.search(r"\d", word)]
    pairs = (pair for pair in map(" ".join, pairwise(words)) if pair in plain(text))
    return dict.fromkeys([*words, *pairs] if text.strip() else [""])


class _Cover:
    def __init__(self, examples: Examples, phrases: Sequence[dict[str, None]]) -> None:
        """`phrases` are those of each example, and then of each blank row."""
        self.labels, self.phrases, self.spend = examples.problem.goal, phrases, examples.spend
        self.counts = Counter(phrase for row in phrases for phrase in row)
        self.rows: dict[str, int] = defaultdict(int)  # as a bit set
        for number, row in enumerate(phrases):
            for phrase in row:
                self.rows[phrase] |= 1 << number
        labelled = list(zip(phrases, self.labels, strict=False))
        self._classes = _classes(labelled)
        likely = {p for p, names in self._classes.items() if len(set(names)) == 1 < self.counts[p]}
        self._candidates = [
            ([word for word in row if word in likely and " " not in word], label)
            for row, label in labelled[:MOST_ENTRIES]
        ]
        self._merit = cache(self._find_merit)

    def cost(self, entries: Entries, default: str | None) -> float:
        """In entries. A class that needs many, or poor ones, is likelier to be for no match."""
        cost: float = 0 if default is None else DEFAULT_COST if len(set(self.labels)) > 2 else 1
        cost = -1 if default is not None and _NO_MATCH.fullmatch(default) else cost
        for key, name in entries:
            rivals = reduce(or_, (self.rows[k] for k, other in entries if other != name), 0)
            clashes = (self.rows[key] & rivals).bit_count() / self.counts[key]
            cost += 1 + CLASH_COST * clashes + (self.counts[key] == 1) + (" " in key)
        return cost

    def grouped(self, entries: Entries, default: str | None) -> Items:
        """Each class once, unless the order of the keywords matters."""
        groups = _grouped(entries)
        merged = [(key, name) for name, keys in groups for key in keys]
        outputs = (next((n for k, n in merged if k in row), default) for row in self.phrases)
        if all(map(str.__eq__, self.labels, outputs)):
            return groups
        return tuple(_grouped(list(run))[0] for _, run in groupby(entries, lambda entry: entry[1]))

    def entries(self, default: str | None) -> Entries:
        """None, unless they cover each example of every other class."""
        left = list(zip(self.phrases, self.labels, strict=False))
        entries: Entries = []
        while any(label != default for _, label in left):
            self.spend(sum(len(row) for row, _ in left))
            classes = _classes(left)
            pure = [p for p, names in classes.items() if {default} != set(names) == {names[0]}]
            pure = [p for p in pure if " " not in p or set(pure).isdisjoint(p.split())]
            if not pure or len(entries) == MOST_ENTRIES:
                return []
            key = max(
                pure, key=lambda p: len(classes[p]) ** 2 * self._merit(p, classes[p][0], default)
            )
            entries.append((key, classes[key][0]))
            left = [(row, label) for row, label in left if key not in row]
        return entries

    def _find_merit(self, phrase: str, name: str, default: str | None) -> float:
        """A keyword is a word that recurs, but not everywhere, and seldom meets another class's."""
        rows, count = self.rows[phrase], self.counts[phrase]
        self.spend(4 + sum(len(words) for words, _ in self._candidates) / 4)
        clashes = 0
        for words, label in self._candidates:
            if label not in (name, default):  # one of these is that example's keyword
                clashes |= min((rows & self.rows[w] for w in words), key=int.bit_count, default=0)
        factors = (
            (1 - clashes.bit_count() / (count + 1)) ** 6,
            1 - count / (len(self.phrases) + 1),
            1 if count > 1 else 0.2,
            1 if " " not in phrase else 0.4,
            1 if len(set(self._classes[phrase])) == 1 else 0.15,
            2 if len(phrase) > 2 and phrase[:4] in name.lower() else 1,
            min(len(phrase), 5) + 20,
        )
        return prod(factors)


def _classes(examples: Iterable[tuple[Iterable[str], str]]) -> dict[str, list[str]]:
    """For each phrase, the labels of the examples that have it."""
    classes = defaultdict(list)
    for phrases, label in examples:
        for phrase in phrases:
            classes[phrase].append(label)
    return classes
