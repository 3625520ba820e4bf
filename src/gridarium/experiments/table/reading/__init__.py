"""Reading a table as pandas, a spreadsheet or a kill has left it.

Anything that cannot be read for certain is refused, with its line, its value and the cause.

1. `records.py` splits the lines into entries.
2. `layout.py` finds which column is which.
3. `rows.py` decides what each row is, with the help of `cuts.py`.
4. `labels.py` and `stats.py` put each entry back into our spelling. They know other programs'
   habits from `spellings.py`, and the table's own from `number_style.py`.
"""
