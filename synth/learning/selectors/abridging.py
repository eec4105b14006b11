"""A very wide table, or one with very long cells, is searched in an abridged form first.

Columns are screened by the n-grams that they share with the labels, and the middle of a long copy
is cut from both the cell and the label. That only steers: each program is then run on the real
examples, and charged in the code of the whole table.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest

from synth.language.types import Row
from synth.learning.doubt.paths import Tracer
from synth.learning.examples import Example
from synth.learning.labels import is_listing
from synth.learning.ranking.penalty import Ranking
from synth.learning.selectors.dispatch import select
from synth.learning.selectors.objectives import Candidate, objective, scored
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector
from synth.learning.task import Task
from synth.search.budget import SECOND, Budget, Stopped

WIDE, KEPT_COLUMNS = 32, 8
GRAM = 3
LONG_COPY, LONG_CELL, KEPT_END = 300, 2000, 50  # characters
ANCHOR, ANCHORS_TRIED = 12, 4  # letters and digits that place a cut in two texts
SCREENED_EXAMPLES = 12
MOST_WORK, TIMEOUT_SHARE = 1.0 * SECOND, 0.25
KEPT_PROGRAMS, RANKED_ROWS = 24, 12

_WORD = re.compile(r"[^\W_]+")


def select_abridged(task: Task, examples: Sequence[Example], budget: Budget) -> Selection | None:
    """None where there is nothing to abridge, or no plain rule comes of it."""
    kept = _likely_columns(examples) if len(task.columns) > WIDE else range(len(task.columns))
    narrow = [e._replace(row=tuple(e.row[n] for n in kept)) for e in examples]
    short = list(map(_shortened, narrow))
    if task.dsl.is_custom or task.dsl.tables or short == list(examples):
        return None
    blank = [tuple(row[n] for n in kept) for row in task.unlabelled]
    small = replace(
        task,
        columns=tuple(task.columns[n] for n in kept),
        unlabelled=blank if short == narrow else [tuple(map(_ends, row)) for row in blank],
    )
    work = min(MOST_WORK, TIMEOUT_SHARE * SECOND * task.settings.timeout)
    selection = select(small, short, Selector.AUTO, budget, work)
    labels = [example.label for example in examples]
    score = objective(Selector.AUTO, task, labels)
    ranking = None if short == narrow else Ranking(narrow, blank[:RANKED_ROWS])
    ranked = []
    for _, own, found in selection.ranked[: KEPT_PROGRAMS if ranking else None]:
        whole = replace(found, semantics=task.semantics_at(found.semantics.width))
        fit = scored(whole, examples, score, task).fit
        if not fit.misses and task.grammar.admits(whole.program, task.settings.limits):
            penalty = ranking.penalty(found) if ranking else own.penalty
            # For ranking, a column is picked out of the whole table once, however often it is read.
            penalty += len(found.columns) * math.log2(len(task.columns) / len(kept))
            fit = fit._replace(penalty=penalty + own.charged_bits - fit.charged_bits)
            ranked.append(Candidate(score(fit), fit, whole))
    ranked.sort(key=lambda candidate: candidate.score)
    if ranked and selection.stopped is Stopped.INTERRUPTED:
        return Selection(ranked, selection.stopped)
    if not ranked or Tracer(best := ranked[0].hypothesis).has_decisions:
        return None  # a branch may be making up for what was left out
    is_rule = best.columns and not is_listing(labels, best.bits)
    stopped = selection.stopped if selection.was_cut_short else Stopped.SETTLED
    return Selection(ranked, stopped) if is_rule else None


def _likely_columns(examples: Sequence[Example]) -> Sequence[int]:
    """Those with the most of the labels' n-grams and initials; all, unless labels are copied."""
    examples, everything = examples[:SCREENED_EXAMPLES], range(len(examples[0].row))
    words = [_WORD.findall(example.label[:LONG_COPY].lower()) for example in examples]
    grams = [{w[at : at + GRAM] for w in row for at in range(len(w) - GRAM + 1)} for row in words]
    constant = set.intersection(*grams) if grams[1:] else set()
    grams = [row - constant for row in grams]
    initials = {tuple(word[0] for word in place) for place in zip(*words, strict=False)}
    columns = [[example.row[n].lower() for example in examples] for n in everything]

    def merit(column: int) -> int:
        cells = columns[column]
        shared = sum(g in cell for cell, row in zip(cells, grams, strict=True) for g in row)
        return shared + 2 * len(cells) * (tuple(cell[:1] for cell in cells) in initials)

    kept = sorted(nlargest(KEPT_COLUMNS, everything, key=merit))
    texts = map("\0".join, zip(*(columns[n] for n in kept), strict=True))
    held = sum(g in text for text, row in zip(texts, grams, strict=True) for g in row)
    return kept if 2 * held > sum(map(len, grams)) else everything


def _shortened(example: Example) -> Example:
    """Without the middle of each long copy, nor that of a long cell which the label ignores."""
    cells, label = list(example.row), example.label
    for n, cell in enumerate(cells):
        if min(len(cell), len(label)) > LONG_COPY:
            cell, label = (
                _cut_alike(cell, label) or (_cut_alike(label, cell) or (label, cell))[::-1]
            )
        if len(cell) > LONG_CELL:
            whole, ends = cell.lower(), _ends(cell).lower()
            if all(word in ends or word not in whole for word in _WORD.findall(label.lower())):
                cell = _ends(cell)
        cells[n] = cell
    return example._replace(row=tuple(cells), label=label)


def _ends(cell: str) -> str:
    if len(cell) <= LONG_COPY:
        return cell
    return cell[: _word_start(cell, KEPT_END)] + cell[_word_start(cell, len(cell) - 2 * KEPT_END) :]


def _word_start(text: str, at: int) -> int:
    """The next one, if it is near."""
    found = re.compile(r"\b\w").search(text, at, at + ANCHOR * 2)
    return found.start() if found else at


def _cut_alike(text: str, other: str) -> Row | None:
    """Both without the middle of the text, if the other has the letters at either end of that."""
    places = [at for at, character in enumerate(other) if character.isalnum()]
    letters = "".join([other[at].lower()[0] for at in places])
    cuts: list[tuple[int, int]] = []
    for first, find in ((KEPT_END, letters.find), (len(text) - 2 * KEPT_END, letters.rfind)):
        for start in range(first, first + ANCHORS_TRIED * ANCHOR, ANCHOR):
            at = _word_start(text, start)
            anchor = "".join(_WORD.findall(text[at : at + KEPT_END].lower()))[:ANCHOR]
            if text[at].isalnum() and (found := find(anchor)) >= 0:
                in_step = at + (cuts[0][1] - cuts[0][0] if cuts else 0)  # for a text that repeats
                is_in_step = other[in_step:][:ANCHOR].lower() == text[at:][:ANCHOR].lower()
                cuts.append((at, in_step if is_in_step else places[found]))
                break
        else:
            return None
    (start, other_start), (end, other_end) = cuts
    if other_start >= other_end:
        return None
    return text[:start] + text[end:], other[:other_start] + other[other_end:]
