"""Top-down deduction, as in FlashMeta and Duet, for any operators with roles or witnesses.

A `specification` says what is wanted on each row. The `deducer` looks it up in an `index` of
short programs, or hands it to the `rules` of the operators, which ask the same of their
arguments. The short programs are the `components`: from the bank or, where there are lambdas,
`pruned`. `rounds` is the strategy.
"""
