"""Deduction for bit-vector operators, on the kernel."""

from synth.search.problem import Strategy

STRATEGIES: tuple[Strategy, ...] = (
    Strategy(f"{__name__}.descent:descend", lambda problem: problem.has_kernel_words, share=3),
)
