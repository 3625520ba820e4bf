"""A sweep's CSV file, which is also its record of what is done.

`table.py` is the way in. It adds rows in one *plain form*, and has `tidying.py` put the file back
into that form whenever someone else may have saved it. Only `reading/` knows of any other form.
"""
