import json
from pathlib import Path

RULES = """
    # Kampf

    ```rules
    größe = 2
    hälfte(wert) = wert ÷ größe
    übrig = 3
    nur_gezeigt = 4
    ```

    ```table
    name: rüstung
    keys: 2
    ```

    | Stoff | Zone | Schutz |
    |---|---|---|
    | Leder | Kopf | 1 |
    | Leder | Füße | 2 |

    ```table
    name: würfe
    rows: [{Wurf: 1, Weite: 2}, {Wurf: 2, Weite: 4}]
    ```

    ```action
    name: stoßen
    Art: Aktion
    VZ: 4
    ```

    ```action
    name: ducken
    Art: Reaktion
    VZ: 6
    ```

    [3]{= hälfte(ducken.vz)}, [1]{= rüstung[Leder, Kopf].schutz} und []{= nur_gezeigt}.
    """
PROPOSAL = """
    ---
    title: Finte
    status: offen
    ---

    Sie braucht [3]{= finte}.

    ````patch
    page: kampf.md
    do: end
    ---
    ```rules
    finte = übrig
    täuschung = 5
    ```
    ````
    """


def unused(run, root):
    result = run(root, "test", "--coverage", "--format", "json", "--no-cache")
    assert result.exit_code == 0, result.output
    return [(Path(one["path"]).name, one["line"], one["message"]) for one in json.loads(result.stdout)["diagnostics"]]


def test_the_bundled_book_uses_everything(run, bundled_copy):
    assert unused(run, bundled_copy) == []


def test_unused_rules_rows_tables_and_actions_are_listed(run, write_book):
    assert unused(run, write_book({"rules/kampf.md": RULES})) == [
        ("kampf.md", 6, "No example uses the rule `übrig`."),
        ("kampf.md", 7, "No example uses the rule `nur_gezeigt`."),
        ("kampf.md", 18, "No example uses the row `Leder, Füße` of `rüstung`."),
        ("kampf.md", 21, "No example uses the table `würfe`."),
        ("kampf.md", 26, "No example uses the action `stoßen`."),
    ]


def test_pending_proposals_are_covered_and_cover(run, write_book):
    found = unused(run, write_book({"rules/kampf.md": RULES, "proposals/01-finte.md": PROPOSAL}))
    assert ("01-finte.md", 14, "No example uses the rule `täuschung`.") in found
    assert not [message for _, _, message in found if "`übrig`" in message or "`finte`" in message]
