"""Excel workbooks (.xlsx), read and edited as ECMA-376 defines them.

A library that loads and saves a workbook drops the stored results of formulas, shapes and much
else, and holds the whole sheet in memory. So the sheet's XML is streamed, and only the filled cells
are changed.

xml_text, number_formats → package → values, sheet_xml → structure → table
"""
