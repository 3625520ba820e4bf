"""Reading a table as pandas, a spreadsheet or a kill has left it.

The steps are `records.py` (lines into entries), `layout.py` (which column is which), `labels.py`
and `stats.py` (each entry back to our spelling, with the help of `spellings.py` and
`number_style.py`), and `rows.py` (what each row is). Anything that cannot be read for certain is
refused, with its line, its value and the cause.
"""
