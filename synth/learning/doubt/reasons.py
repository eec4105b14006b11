"""Each doubt in words that a person can read."""

from synth.learning.doubt.features import EDGE, Aspect, Feature, layout, mask, spelling
from synth.learning.doubt.verdicts import OutOfRange, Unseen
from synth.wording import cell_text


def unseen_reason(gap: Unseen, cell: str, where: str) -> str:
    """`where` names the column, if there is more than one that it could be."""
    scope = " on this branch" * bool(gap.path)
    if gap.feature.aspect is Aspect.FATE:
        return f"the rule {gap.feature.value} {cell_text(gap.feature.slot)} here, unlike elsewhere"
    if gap.is_absent:
        is_word = gap.feature.aspect is Aspect.SPELLING
        what = cell_text(gap.feature.value) if is_word else _described(gap.feature, cell)
        return f"every example{scope} has {what}{where}"
    return f"no example{scope} has {_described(gap.feature, cell)}{where}"


def range_reason(gap: OutOfRange, name: str) -> str:
    side = "above" if gap.is_above else "below"
    return (
        f"its {name} is {side} {gap.edge}, the nearest example{' on this branch' * bool(gap.path)}"
    )


def _described(feature: Feature, cell: str) -> str:
    aspect, slot, value = feature
    features, spelled = layout(mask(cell))
    places = {spelling(cell, token): slice(token.start, token.end) for token in spelled} | features
    shown = cell_text(cell[places.get(feature, slice(None))].strip())
    edge = " at the start" * value.startswith(EDGE) + " at the end" * value.endswith(EDGE)
    return {
        Aspect.BLANK: "a blank" if value else "any text",
        Aspect.MARK: "a space" if value == " " else cell_text(value),
        Aspect.SPACE: value,
        Aspect.SPELLING: f"{shown} there",
        Aspect.VALUE: cell_text(value),
        Aspect.LISTED: cell_text(value),
        Aspect.ORIGIN: f"its output {value}",
        Aspect.PAIR: f"anything like {shown}{edge}",
        Aspect.COUNT: f"{value} of {cell_text(slot)}",
        Aspect.WORDS: f"{value} word{'s' * (value != '1')} there",
        Aspect.CASE: f"a word cased like {shown} there",
        Aspect.DIGITS: f"{value} digit{'s' * (value != '1')} there",
        Aspect.ZERO: f"a number {'with' if value else 'without'} a leading zero there",
        Aspect.ACCENT: "an accented or non-Latin letter",
    }[aspect]
