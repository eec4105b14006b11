"""Local search: improves near misses, whatever the grammar and its operators.

`closeness` grades a wrong value, `moves` proposes a small change to a program, and `annealing`
keeps or undoes it. `whole` does this for the problem, and `subgoals` for what deduction leaves.
"""
