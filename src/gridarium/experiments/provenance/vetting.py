"""Whether the rows that a sweep finds in its table may stand beside those that it will add.

Rows of another set-up, of other built-in data or of a newer version are refused. Rows of an earlier
release are kept, and their versions are noted so that the user can be told.
"""

from packaging.version import Version

from gridarium.experiments.design.design import Design
from gridarium.experiments.edition import is_built_in
from gridarium.experiments.provenance.fingerprint import Fingerprint, setups_in_first_release
from gridarium.experiments.provenance.stamp import FIRST_RELEASE, Stamp


class ForeignRowError(Exception):
    """A row is not this sweep's. The message says why, in words that follow "line 7"."""


class Vetting:
    """The checks on the stamps in one sweep's table."""

    def __init__(self, design: Design, fingerprint: Fingerprint) -> None:
        self._design = design
        self._fingerprint = fingerprint
        self._accepted_old_setups: set[str] = set()
        self.earlier_versions: set[Version] = set()
        """The earlier releases whose rows have been met so far."""
        self.has_met_this_version = False
        self.stamps_in_doubt: set[str] = set()
        """The stamps that were let through, but that only doing a run again can prove ours."""

    def check_version(self, stamp: Stamp) -> None:
        """Refuse a row from a newer version, whose other entries we may not even understand."""
        ours = self._fingerprint.version
        if stamp.version > ours:
            raise ForeignRowError(
                f"is from a newer version, Gridarium {stamp.version}, and this is {ours}; "
                "upgrade, or choose another name for this sweep's table"
            )
        if stamp.version < ours:
            self.earlier_versions.add(stamp.version)
        else:
            self.has_met_this_version = True

    def check_setup(self, stamp: Stamp, run: int) -> None:
        """Refuse a row whose run was not done as this sweep would do it."""
        if not self._has_our_setup(stamp, run):
            raise ForeignRowError(
                "is from another set-up, with other settings, files, code or steps; "
                "use that set-up again, or choose another name for this sweep's table"
            )
        if stamp.version == self._fingerprint.version and stamp.data != self._fingerprint.data:
            raise ForeignRowError(
                f"is from this version with other built-in data: {self._design.kind.name}'s "
                "files, presets or defaults have been edited; undo that, or choose another name "
                "for this sweep's table"
            )

    def _has_our_setup(self, stamp: Stamp, run: int) -> bool:
        if stamp.version != FIRST_RELEASE:
            return stamp.setup == self._fingerprint.setup_of(run)
        if not is_built_in(self._design.kind):
            # That release hashed a user's code in a way that cannot be worked out any more.
            self.stamps_in_doubt.add(str(stamp))
            return True
        if stamp.setup not in self._accepted_old_setups:
            if stamp.setup not in setups_in_first_release(self._design):
                return False
            self._accepted_old_setups.add(stamp.setup)
        return True
