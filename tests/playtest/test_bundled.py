"""A real hole: without proposal 10's limit, actions with VZ 0 go on for ever."""

import shutil
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PLAYTEST = """# Wer ruft, bleibt dran

```playtest
figures: {Brakk: {ini: 0}, Söldner: {ini: 5}}
tactics:
  - {who: Brakk, does: ruf}
  - {who: [Brakk, Söldner], does: attacke, vz: 8}
until: Söldner.ini > 5
measures: {brakk: Brakk.ini}
runs: 10
```
"""


def test_actions_that_take_no_time_go_on_for_ever_until_proposal_10(tmp_path, run):
    shutil.copytree(PROJECT / "rules/spielregeln", tmp_path / "rules")
    (tmp_path / "proposals").mkdir()
    (proposal,) = (PROJECT / "proposals").glob("10-*.md")
    (tmp_path / "proposals/10-a.md").write_text(proposal.read_text("utf-8").replace("spielregeln/", ""), "utf-8")
    (tmp_path / "rules/probe.md").write_text(PLAYTEST, "utf-8")
    found = run(tmp_path, "playtest")
    assert (found.exit_code, "error[playtest-endless]" in found.stdout) == (1, True)
    scene = found.stdout[found.stdout.index("```scene") : found.stdout.rindex("```") + 3].replace("\n      ", "\n")
    assert scene.count("- {who: Brakk, does: ruf}") == scene.count("does:") == 3
    assert run(tmp_path, "playtest", "--with", "10").exit_code == 0
    (tmp_path / "rules/probe.md").write_text(scene, "utf-8")
    assert "warning[scene-illegal-step]: With proposal 10" in run(tmp_path, "test").stdout
