"""One output on its way: what is asked of it, and what to say if that cannot be had."""
