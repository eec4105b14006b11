"""Witnesses of the list operators: from one row's list after and before, to the other operands."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any

from synth.operators.declaration import Items

Allowed = Collection[Any] | None
Results = Mapping[int, Any] | None

# Positions and counts


def _places(items: Items, places: Sequence[int]) -> list[int]:
    """Positions, counted from either end."""
    return [*places, *(place - len(items) for place in places if place < len(items))]


def differing(before: Items, after: Items) -> list[int]:
    return [i for i, (old, new) in enumerate(zip(before, after, strict=False)) if old != new]


def _removable(longer: Items, shorter: Items) -> list[int]:
    """The positions whose removal from one list leaves the other."""
    if len(longer) != len(shorter) + 1:
        return []
    last = next(iter(differing(longer, shorter)), len(shorter))
    if longer[last + 1 :] != shorter[last:]:
        return []
    return [i for i in range(last + 1) if set(longer[i : last + 1]) == {longer[last]}]


def place_of_item(item: Any, items: Items) -> Allowed:
    if item is None:
        return None
    return (
        _places(items, [i for i, held in enumerate(items) if held == item]) if item in items else ()
    )


def end_count(*, front: bool, keeps: bool) -> Any:
    """For an operator whose result is the front or the back of a list."""

    def witness(after: Items, before: Items) -> Allowed:
        dropped = len(before) - len(after)
        if dropped < 0 or (before[: len(after)] if front else before[dropped:]) != after:
            return ()
        return (len(after) if keeps else dropped,) if after and dropped else None

    return witness


def _starts(after: Items, before: Items) -> list[int]:
    return [
        i
        for i, item in enumerate(before)
        if item == after[0] and before[i : i + len(after)] == after
    ]


def sublist_start(after: Items, before: Items) -> Allowed:
    starts = _starts(after, before) if after else [0]
    return None if 0 in starts else _places(before, starts)


def sublist_end(after: Items, before: Items, _: Any) -> Allowed:
    ends = [start + len(after) for start in _starts(after, before)] if after else [len(before)]
    return None if len(before) in ends else _places(before, ends)


def stride(after: Items, before: Items) -> Allowed:
    if len(after) < 2:
        return None if before[:1] == after else ()
    return [n for n in range(1, len(before)) if before[n] == after[1] and before[::n] == after]


def rotation(after: Items, before: Items) -> Allowed:
    size = len(before)
    if size != len(after) or not size:
        return () if size or after else None
    steps = [i for i in range(size) if before[i] == after[0] and before[i:] + before[:i] == after]
    turns = [*range(100 // size + 1), *range(-1, -16 // size - 1, -1)]  # as items may be counts
    return [step + turn * size for turn in turns for step in steps]


def repetitions(after: Items, before: Items) -> Allowed:
    if not after:
        return None
    times = len(after) // (len(before) or 1)
    return (times,) if before[:1] == after[:1] and before * times == after else ()


def first_of_range(items: Items) -> Allowed:
    if not items:
        return None
    is_run = type(items[0]) is int and items == tuple(range(items[0], items[0] + len(items)))
    return items[:1] if is_run else ()


def last_of_range(items: Items, _: Any) -> Allowed:
    return items[-1:] or None


def only_item(items: Items) -> Allowed:
    return () if len(items) > 1 else items or (None,)


# Edits. One whose position is missing, or outside the list, changes nothing.


def inserted_place(after: Items, before: Items) -> Allowed:
    return None if before == after else _places(before, _removable(after, before))


def inserted_item(after: Items, before: Items, _: Any) -> Allowed:
    return None if before == after else (after[_removable(after, before)[0]],)


def replaced_place(after: Items, before: Items) -> Allowed:
    if len(before) != len(after) or len(places := differing(before, after)) > 1:
        return ()
    return _places(before, places) or None


def replaced_item(after: Items, before: Items, _: Any) -> Allowed:
    return [after[place] for place in differing(before, after)] or None


def removed_place(after: Items, before: Items) -> Allowed:
    return None if before == after else _places(before, _removable(before, after))


def removed_item(*, every: bool) -> Any:
    """The first item to go tells which."""

    def witness(after: Items, before: Items) -> Allowed:
        if len(before) <= len(after):
            return None if before == after else ()
        place = next(iter(differing(before, after)), len(after))
        unwanted = before[place]
        kept = [item for item in before if item != unwanted] if every else list(before)
        if not every:
            kept.remove(unwanted)
        return (unwanted,) if tuple(kept) == after else ()

    return witness


def swapped_place(after: Items, before: Items, *_: Any) -> Allowed:
    if before == after:
        return None
    places = differing(before, after)
    is_swap = len(before) == len(after) and len(places) == 2
    is_swap = is_swap and [before[i] for i in places] == [after[i] for i in reversed(places)]
    return _places(before, places) if is_swap else ()


# What a function of each item must give


def mapped(after: Items, before: Items) -> Results:
    return dict(enumerate(after)) if len(after) == len(before) else None


def _embedding(part: Items, whole: Items) -> list[int] | None:
    """The earliest positions at which one list is a subsequence of the other."""
    places = [-1]
    try:
        for item in part:
            places.append(whole.index(item, places[-1] + 1))
    except ValueError:
        return None
    return places[1:]


def kept_first(after: Items, before: Items) -> Results:
    places = _embedding(after, before)
    return None if places is None else {i: i in places for i in range(len(before))}


def surely_kept(after: Items, before: Items) -> Results:
    """Among equal items it may be unclear which was kept: those are left open."""
    earliest, from_end = _embedding(after, before), _embedding(after[::-1], before[::-1])
    if earliest is None or from_end is None:
        return None
    results = dict.fromkeys(range(len(before)), False)
    for item, first, back in zip(after, earliest, reversed(from_end), strict=True):
        places = [i for i in range(first, len(before) - back) if before[i] == item]
        for place in places:
            results.pop(place, None)
        results.update({first: True} if len(places) == 1 else {})
    return results


def listed(after: Items, before: Items) -> Results:
    if after and (type(after[-1]) is not int or after[-1] >= len(before)):
        return None
    passing = {i: i in after for i in range(len(before))}
    return passing if tuple(filter(passing.__getitem__, passing)) == after else None


def _passing(count: int, size: int) -> Results:
    return {i: i < count for i in range(min(count + 1, size))}


def taken(after: Items, before: Items) -> Results:
    return _passing(len(after), len(before)) if before[: len(after)] == after else None


def dropped(after: Items, before: Items) -> Results:
    count = len(before) - len(after)
    return _passing(count, len(before)) if before[count:] == after else None


def _cut(items: Items, cuts: Sequence[int]) -> Results:
    return {i: items[start:end] for i, (start, end) in enumerate(pairwise(cuts))}


def equal_pieces(after: Items, before: Items) -> Results:
    if not before or not after:
        return None if after else dict.fromkeys(range(len(before)), ())
    size, left_over = divmod(len(after), len(before))
    return None if left_over else _cut(after, range(0, len(after) + 1, size))


def pieces_from_items(after: Items, before: Items) -> Results:
    starts = _embedding(before, after)
    return None if starts is None or any(starts[:1]) else _cut(after, [*starts, len(after)])


def pieces_up_to_items(after: Items, before: Items) -> Results:
    pieces = pieces_from_items(after[::-1], before[::-1])
    return pieces and {len(before) - 1 - i: piece[::-1] for i, piece in pieces.items()}
