"""`patch`: a change that a proposal would make. `proposals/` reads, places and presents it."""

from __future__ import annotations

from regelwerk.blocks.kind import DefinesNothing, Kind, RunsNothing, TakesNoCells
from regelwerk.blocks.shown import Shown, View
from regelwerk.messages import N_


class Patch(DefinesNothing, RunsNothing, TakesNoCells, Kind):
    noun = N_("Patch")
    telltale = None
    is_patch = True

    def show(self, view: View) -> Shown | None:
        return None


KIND = Patch()
