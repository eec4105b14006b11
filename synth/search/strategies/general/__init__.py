"""Plain enumeration, which works for any grammar and any operators."""

from synth.search.problem import Strategy, is_few_typed_texts

IN_ORDER = Strategy(f"{__name__}.in_order:in_order", lambda problem: True, share=0.05)

STRATEGIES: tuple[Strategy, ...] = (
    Strategy(f"{__name__}.bottom_up:bottom_up", lambda problem: True, 0.5, is_few_typed_texts),
    Strategy(f"{__name__}.bottom_up:on_fewest_rows", lambda problem: problem.is_novel, 6),
    IN_ORDER,
)
