"""Life on a bounded grid: cells as bits, the engine that steps them, and its cycles."""
