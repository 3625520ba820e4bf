"""What each Python that the tests start does first. It is what the `gridarium` command does too.

Most of these processes import a great deal and then do little. Searching all those objects for
garbage, again and again and once more on the way out, would slow each of them.
"""

import atexit
import gc

gc.set_threshold(200_000)
atexit.register(gc.freeze)
