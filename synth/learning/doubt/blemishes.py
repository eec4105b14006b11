"""Stray spaces and accents that a program is shown to take in its stride, by metamorphic testing.

The row is run again without them. If the output is as before, no example need have them.
"""

from synth.language.types import Row
from synth.learning.doubt.coverage import OUTPUT
from synth.learning.doubt.features import Aspect
from synth.learning.doubt.verdicts import Unseen
from synth.learning.hypothesis import Hypothesis
from synth.operators.text.rewriting import unaccent


def tidied(row: Row) -> Row:
    return tuple([" ".join(cell.split()) for cell in row])


def is_harmless(gap: Unseen, hypothesis: Hypothesis, row: Row, output: str) -> bool:
    """An accent may stay in a name, but an output in one case may be an identifier."""
    if gap.is_absent or gap.feature.aspect not in (Aspect.SPACE, Aspect.ACCENT):
        return False
    if gap.feature.aspect is Aspect.SPACE:
        if gap.column == OUTPUT:  # the program may have made it
            return False
        return hypothesis.predict(tidied(row)) == output
    plain_row, plain = tuple(map(unaccent, row)), unaccent(output)
    is_name = plain.isascii() and not (plain.islower() or plain.isupper())
    has_changed = plain_row != row  # not so in a script without accents
    return has_changed and (output.isascii() or is_name) and hypothesis.predict(plain_row) == plain
