"""Tables as people save them: CSV and its relatives, workbooks, JSON Lines and Parquet."""

from synth.tables.filling import FillReport
from synth.tables.opening import open_table
from synth.tables.options import ReadOptions
from synth.tables.table import Table
from synth.tables.writing import check_formats, write_table

__all__ = ["FillReport", "ReadOptions", "Table", "check_formats", "open_table", "write_table"]
