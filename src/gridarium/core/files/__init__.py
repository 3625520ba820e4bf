"""Files of any kind: their names, reading them without trust, and writing them safely."""
