"""What a sweep is asked to do: the values of its settings, and the runs that they make."""
