"""What the outputs have in common with the inputs: it tells which values are worth deriving."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synth.operators.text.characters import fold, fold_german
from synth.operators.text.rewriting import unaccent

# How many bits later than its cost a value is taken up, by how it holds a part of the output.
ONLY_UNTIDY, AT_AN_END, LOOSELY_AT_AN_END, INSIDE, ALREADY_A_PART = -8, 0, 3, 7, 12
INCOMPLETE = 3  # added where some of the output must come from elsewhere
USELESS = 1000

TELLING_LENGTH = 3  # shorter matches are often coincidences
MOST_INITIALS = 12
MOST_SEEDS = 40
MOST_OCCURRENCES = 12
MOST_SEPARATORS = 3

TOKENS = re.compile(r"[^\W\d_]+|\d+")
PUNCTUATION = re.compile(r"[\W_]+")
UNITS = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


def core(text: str) -> str:
    """The text without punctuation at its ends, unless it has nothing else."""
    found = _CORE.search(text)
    return found[0] if found else text


def lowered(text: str) -> str:
    """In lower case, with every character still in its place."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join([c.lower()[0] for c in text])


class Anchors(NamedTuple):
    """The positions in a text where a part of the output may start and end."""

    starts: frozenset[int]
    ends: frozenset[int]


class Target:
    """One example's output, and its *seeds*: the stretches of it that the inputs hold."""

    def __init__(self, inputs: Sequence[str], output: str) -> None:
        self.output, self.folded = output, output.casefold()
        source = lowered("\0".join(inputs))
        plain = (change(source) for change in (unaccent, fold, fold_german) if not source.isascii())
        self.source = "\0".join(dict.fromkeys([source, *plain]))
        stretches = list(_stretches(lowered(output), self.source))
        chunks = list(dict.fromkeys(core(lowered(output)[start:end]) for start, end in stretches))
        self.chunks = tuple([chunk for chunk in chunks if chunk[0].isalnum()] or chunks)[
            :MOST_SEEDS
        ]
        telling = min(TELLING_LENGTH, max(map(len, self.chunks), default=0))
        self.strong = tuple(chunk for chunk in self.chunks if len(chunk) >= telling)
        initials = list(self._initials())
        self.seeds = tuple(dict.fromkeys([*self.chunks, *(lowered(output)[at] for at in initials)]))
        words = (word for word in TOKENS.findall(lowered(output)) if word in self.source)
        self.fine_seeds = tuple(dict.fromkeys([*self.seeds, *words]))[: 2 * MOST_SEEDS]
        backwards = _stretches(lowered(output)[::-1], self.source[::-1])
        self._seams = {
            *(at for span in stretches for at in span),
            *(len(output) - at for span in backwards for at in span),
            *(at + side for at in initials for side in (0, 1)),
            *(found.end() for found in re.finditer("(?<![0-9])0+", output)),
            *(at for found in UNITS.finditer(output) for at in found.span()),
        }
        self._bare = "".join(filter(str.isalnum, lowered(output)))
        self._delays: dict[str, int] = {}

    def has_between_seams(self, text: str) -> bool:
        """Whether the output holds the text, and not just as a scrap of a word that was copied."""
        if len(self.folded) != len(self.output):
            return text.casefold() in self.folded
        text = text.casefold()
        start = self.folded.find(text)
        while start >= 0 and not (start in self._seams and start + len(text) in self._seams):
            start = self.folded.find(text, start + 1)
        return start >= 0

    def regroups(self, text: str) -> bool:
        """Whether the output is this run of characters, or most of it, with new punctuation."""
        shorter, longer = sorted((lowered(text), self._bare), key=len)
        is_most = len(shorter) > max(TELLING_LENGTH, len(longer) / 2)
        return is_most and text.isalnum() and shorter in longer

    def abbreviates(self, text: str) -> bool:
        """Whether the output's letters are the first ones of the text's words."""
        words = text.split()
        is_long = len(words) == len(self._bare) >= TELLING_LENGTH
        return is_long and lowered("".join([word[0] for word in words])) == self._bare

    def delay(self, text: str) -> int:
        if text not in self._delays:
            self._delays[text] = self._find_delay(text)
        return self._delays[text]

    def anchors(self, text: str, seeds: Sequence[str]) -> Anchors:
        """The ends of each seed in the text, and of the punctuation that the output shares."""
        text, output = lowered(text), lowered(self.output)
        starts, ends = set[int](), set[int]()
        for seed in seeds:
            for start in _occurrences(seed, text):
                left, right = start, (end := start + len(seed))
                while left and not text[left - 1].isalnum() and text[left - 1 : end] in output:
                    left -= 1
                while (
                    text[right:] and not text[right].isalnum() and text[start : right + 1] in output
                ):
                    right += 1
                starts.update(range(left, start + 1))
                ends.update(range(end, right + 1))
        return Anchors(frozenset(starts), frozenset(ends))

    def _find_delay(self, text: str) -> int:
        if text.casefold() in self.folded:
            return ALREADY_A_PART
        if self.abbreviates(text):
            return ONLY_UNTIDY
        text = core(lowered(text))
        has_all = all(chunk in text for chunk in self.chunks)
        if has_all and sum(map(str.isalnum, text)) == len(self._bare):
            return ONLY_UNTIDY
        if self.regroups(text):
            return AT_AN_END
        delay = USELESS
        if text.startswith(self.strong) or text.endswith(self.strong):
            delay = AT_AN_END
        elif text.startswith(self.seeds) or text.endswith(self.seeds):
            delay = LOOSELY_AT_AN_END
        elif any(seed in text for seed in self.fine_seeds):
            delay = INSIDE
        return delay if has_all else delay + INCOMPLETE

    def _initials(self) -> Iterator[int]:
        """The places of capitals in short words that the inputs lack."""
        known = set(TOKENS.findall(self.source))
        for word in TOKENS.finditer(self.output):
            if len(word[0]) <= MOST_INITIALS and lowered(word[0]) not in known:
                for at in range(*word.span()):
                    if self.output[at].isupper() and self.output[at].lower() in self.source:
                        yield at


def _stretches(output: str, source: str) -> Iterator[tuple[int, int]]:
    """The output, read greedily as the longest stretches that the source holds."""
    start = 0
    while start < len(output):
        end = start
        while end < len(output) and output[start : end + 1] in source:
            end += 1
        if end > start:
            yield start, end
        start = max(end, start + 1)


def separators(outputs: Sequence[str]) -> list[str]:
    """The commonest runs of punctuation in the outputs."""
    counts = Counter(run for output in outputs for run in PUNCTUATION.findall(output))
    return [run for run, _ in counts.most_common(MOST_SEPARATORS)]


def can_be_copied(targets: Sequence[Target]) -> bool:
    """False where an output has a letter or digit from neither its inputs nor a constant."""
    shared = set("0").union(set.intersection(*(set(target.folded) for target in targets)))
    return not any(
        character.isalnum()
        for target in targets
        for character in set(target.folded) - shared - set(target.source.casefold())
    )


def _occurrences(seed: str, text: str) -> list[int]:
    """Where a seed starts. Of too many, those that start a word come first."""
    found, start = [], text.find(seed)
    while start >= 0:
        found.append(start)
        start = text.find(seed, start + 1)
    if len(found) > MOST_OCCURRENCES:
        found.sort(key=lambda start: text[start - 1 : start].isalnum())
    return found[:MOST_OCCURRENCES]
