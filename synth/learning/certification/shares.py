"""How the certificate divides δ among its claims, as fractions that sum to 1.

Stages on growing prefixes draw on one fund. What a stage draws may depend on its own prefix, but
on no later row. Given that prefix, its program and its share s are fixed and the later rows are
still independent, so its claim fails with chance s·δ at most. Over all samples, the chance that any
of these claims fails is then at most δ times the expected sum of the shares, and that sum never
exceeds the fund. The other shares are constants.
"""

FUND = 3 / 4
SECOND_HALF = 1 / 5
OCCAM = 1 / 40
MOST_STAGES = 4  # that make a claim: an early prefix, either half, and two thirds
EDITS = 1 / 200  # for the neighbours of each one's program
KEY_TABLES = 1 / 200  # for those made from the first half, one for each column

# The parts of the fund that an early stage draws, if it…
CONFIRMED = 1 / 2  # repeats the answer of a shorter prefix
UNCONFIRMED = 1 / 4  # is the last early stage, and has a new answer
OUT_OF_TIME = 1.0

FIRST_HALF = 7 / 8  # of what the early stages leave; the rest is for two thirds of the rows


def after_early_stages(drawn: float) -> tuple[float, float]:
    """The shares of the first half and of two thirds, once this part of the fund is drawn."""
    left = (1 - drawn) * FUND
    return FIRST_HALF * left, (1 - FIRST_HALF) * left
