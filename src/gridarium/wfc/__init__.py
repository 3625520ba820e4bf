"""Wave Function Collapse: large pictures and tile maps in the manner of a small one."""
