"""The names that the command line keeps for the flags of a run.

A user's setting that has one of them, such as `scale`, gets the flag --set-scale. The playground
must know that too, to write a command.
"""

NAMES_OF_RUN_FLAGS = frozenset(
    {
        "caption",
        "checkpoint",
        "compare",
        "count",
        "every",
        "follow",
        "fps",
        "grid",
        "help",
        "json",
        "list",
        "loop",
        "output",
        "play",
        "plot",
        "scale",
        "steps",
        "threads",
        "until_settled",
        "view",
        "watch",
        "x",
        "y",
    }
)
