"""Finding out about a user's operators by running them. Their names play no part.

`samples` calls each on values that the grammar can make. `recognition` looks for a built-in that
behaves the same, `laws` for roles, and `inverses` for a way to undo it. `study` joins these.
`roughness` says when inexact numbers count as the same.
"""
