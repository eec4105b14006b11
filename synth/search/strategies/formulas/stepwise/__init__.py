"""Stepwise regression with constants inside the terms: knots, rates, exponents and frequencies.

laws, tariffs ─► selection ─► regression ─► snapping
(candidates)     (which few)   (robust fit)  (short literals)

`shapes` has the functions that laws are made of.
"""
