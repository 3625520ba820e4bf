"""The ways to keep a run outside the playground: as a file, or as code that makes it again."""
