"""How far each filled row can be trusted. A row is `sure` only on three kinds of evidence.

`coverage`: examples that take the row's `paths` through the program show its `features`.
`support`: each part of the program on that path explains more than it costs.
`agreement`: the `rivals` that fit the examples as well give the same output.

`evidence` gathers these once, `judge` applies them to rows, and `review` sums up a table and picks
the row to ask about. No error bound relies on any of it.
"""
