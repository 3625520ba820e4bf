"""Falling sand: the classic rule, and a sandbox of many materials."""
