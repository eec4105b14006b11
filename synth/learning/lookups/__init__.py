"""Programs that read a second table.

`grammar` lets a looked-up value stand wherever a column may. `joins` and `keys` find how the rows
relate to the table's, `fields` picks the likely values, and `search` hands those to the engine as
further columns. `absence` says why a row has no value, and keeps it from being sure.
"""
