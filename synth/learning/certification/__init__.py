"""The error bound: the searches that earn it, its claims, and later checks and audits."""
