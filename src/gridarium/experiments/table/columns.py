"""The columns that a sweep writes, and the kind of value in each."""

from collections.abc import Sequence
from enum import Enum, auto

from gridarium.core.errors import SettingError
from gridarium.experiments.design.axes import Axis
from gridarium.experiments.design.design import Design
from gridarium.experiments.design.rehearsal import Rehearsal
from gridarium.experiments.edition import built_in_base, is_built_in, is_users
from gridarium.experiments.entries import ERROR, FINAL, SEED, SETTLED, STEP, SWEEP, TRUE, Row


class Kind(Enum):
    """What a column holds, to judge by its value at step 0."""

    TRUTH = auto()
    WHOLE = auto()
    FLOAT = auto()
    TEXT = auto()
    UNKNOWN = auto()


_KIND_OF_TYPE = {bool: Kind.TRUTH, int: Kind.WHOLE, float: Kind.FLOAT}


class Columns:
    """A sweep's own columns. They stand in this order:

    1. The *leading* ones: the varied settings, then the keys of the summaries at step 0.
    2. Any *late* keys, which only some runs of a user's world turn out to have.
    3. The *trailing* ones, which the sweep adds. The stamp is the last.
    """

    def __init__(self, design: Design, rehearsal: Rehearsal) -> None:
        examples = rehearsal.examples
        if taken := {FINAL, ERROR, SWEEP} & examples.keys():
            raise SettingError(
                f"a sweep has its own column {min(taken)!r}; give that stat another name"
            )
        self.design = design
        self.looked_up = rehearsal.looked_up
        self.examples = examples
        self.shared_keys = rehearsal.shared_keys
        self.trailing = [FINAL, ERROR, SWEEP] if design.every else [ERROR, SWEEP]
        varied = {self._column_for(axis): axis for axis in design.varied}
        self.leading = [*varied, *examples]
        self.axes = varied | {SEED: design.axes[-1]}
        """The design's axes, by the names of their columns."""

    def in_order(self, late_keys: Sequence[str]) -> list[str]:
        """The names of all the sweep's own columns."""
        # Sorting the late keys makes their order independent of which run finished first.
        return [*self.leading, *sorted(late_keys), *self.trailing]

    def kind_of(self, name: str) -> Kind:
        if name == SETTLED or (name == FINAL and self.design.every):
            return Kind.TRUTH
        if name in self.axes:  # A label is always spelled one way, and that shows its kind.
            return Kind.UNKNOWN
        if name in (ERROR, SWEEP):
            return Kind.TEXT
        example = self.examples.get(name)
        if isinstance(example, str):
            return Kind.TEXT
        if example is None and is_built_in(self.design.kind):
            return Kind.WHOLE  # It is a time or a period, which comes on settling.
        return _KIND_OF_TYPE.get(type(example), Kind.UNKNOWN)

    def keeps_its_kind(self, name: str) -> bool:
        """Whether a column is sure to hold one kind of value. A user's stat may not."""
        return is_built_in(self.design.kind) or name in (STEP, SETTLED, FINAL)

    @property
    def expects_late_keys(self) -> bool:
        """Whether the world reports facts of the user's, which may come and go during a run."""
        return is_users(self.design.kind._facts)

    def is_final(self, row: Row) -> bool:
        """Whether a row is the last of its run."""
        return not self.design.every or row[FINAL] == TRUE

    def without_gaps(self, row: Row) -> Row:
        """An earlier release's row, less the stats that a built-in world has gained since.

        They are known by being empty, though every run now fills them.
        """
        if built_in_base(self.design.kind) is None:
            return row
        stats = self.shared_keys - {STEP, SETTLED}
        return {name: entry for name, entry in row.items() if entry or name not in stats}

    def _column_for(self, axis: Axis) -> str:
        """The name of a varied setting's column. It gives way to a stat of the same name."""
        is_taken = axis.name in self.examples or axis.name in self.trailing
        return f"set_{axis.name}" if is_taken else axis.name
