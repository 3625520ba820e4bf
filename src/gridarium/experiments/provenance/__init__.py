"""Where a row came from, so that the rows of one sweep are never taken for those of another.

Every row carries a stamp (`stamp.py`), which holds a hash of its set-up (`fingerprint.py`). When a
sweep carries on, `vetting.py` decides whether the rows that it finds are its own.
"""
