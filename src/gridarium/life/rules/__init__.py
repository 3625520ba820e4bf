"""A rule: how it is written, what it means, and how it becomes machine code."""
