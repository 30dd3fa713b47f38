"""`adopted-N` is a book whose proposals were accepted with version N of the record. Never edit one."""

import shutil
from pathlib import Path

import pytest

OLD_PAGE = """\
# Kampf

Eins.

Zwei.

Drei.

Vier.

| Waffe | Preis |
|---|---|
| Dolch | 11 |
| Säbel | 12 |

## Parade

Diese Handlung kostet dich immer genau 6 IP, und danach ist der Nächste an der Reihe.

## Flucht

Lauf.
"""


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("order", ["123456", "654321", "415263"])
def test_it_checks_clean_and_is_reopened_to_the_old_bytes(tmp_path, run, version, order):
    root = shutil.copytree(Path(__file__).with_name(f"adopted-{version}"), tmp_path / "buch")
    assert run(root, "check").output.endswith("6 proposals. No errors.\n")
    for number in order:
        result = run(root, "proposal", "reopen", number)
        assert (result.exit_code, result.stderr) == (0, "")
    assert {path.name: path.read_text("utf-8") for path in root.glob("rules/*")} == {"kampf.md": OLD_PAGE}
