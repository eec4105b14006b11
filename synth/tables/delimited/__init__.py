"""CSV, TSV and their relatives."""

from synth.tables.delimited.table import DelimitedTable

__all__ = ["DelimitedTable"]
