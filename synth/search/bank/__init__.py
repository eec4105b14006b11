"""Programs built bottom-up by cost, keeping one for each vector of values on a few rows."""

from synth.search.bank.bank import Bank
from synth.search.bank.blocks import Entry, Reads, Vector
from synth.search.bank.engine import Backend, fastest_backend

__all__ = ["Backend", "Bank", "Entry", "Reads", "Vector", "fastest_backend"]
