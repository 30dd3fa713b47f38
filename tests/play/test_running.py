"""What each line of a procedure does."""

import pytest

CARDS = """
```action
name: hieb
Art: Aktion
VZ: 6
```

```action
name: ducken
title: Sich ducken
Art: Reaktion
VZ: Waffe
```
"""


def remarks(play):
    return [step.turn.cells.get("Ergebnis", "") if step.turn else step.refusal for step in play.steps]


def test_additions_run_in_the_books_order_inside_those_for_any(played):
    procedure = """
        after tun:
            say "nach 1"
        before tun, lassen:
            say "vor 1"
        after any:
            say "zuletzt"
        move tun(art = 0):
            say "selbst"
            do teil
        move lassen:
        part teil:
        before any:
            say "zuerst"
        instead tun if art >= 1:
            say "statt 1"
        instead tun if art == 2:
            say "statt 2"
        before tun if art == 0:
            say "vor 2"
        after teil(laut = false) if laut:
            say "laut"
    """
    scene = "steps: [{does: tun, laut: true}, {does: tun, art: 1}, {does: tun, art: 2}, {does: lassen}]"
    assert remarks(played(procedure, scene)) == [
        "zuerst; vor 1; vor 2; selbst; laut; nach 1; zuletzt",
        "zuerst; vor 1; statt 1; nach 1; zuletzt",
        "zuerst; vor 1; statt 2; nach 1; zuletzt",
        "zuerst; vor 1; zuletzt",
    ]


def test_additions_on_other_pages_run_by_path(make_book, run):
    def addition(digit):
        return f"```procedure\nafter tun:\n    zahl = 10 × zahl + {digit}\n```\n"

    scene = "```procedure\nstate zahl = 0\nmove tun:\n```\n\n```scene\nsteps: [{does: tun, expect: {zahl: 123}}]\n```\n"
    files = {"rules/z.md": addition(3), "rules/m.md": scene + addition(2), "rules/a/b.md": addition(1)}
    assert "1 example. No errors" in run(make_book(files).folder.root, "check").output


def test_a_refused_step_changes_nothing(played):
    procedure = """
        figure lp = 5
        state züge = 0
        move treffer(target, wucht):
            züge += 1
            target.lp −= wucht
            once true:
                who.lp += 100
            do prüfen(target)
        move prüfen(wen):
            needs lebt: wen.lp > 0 else "{wen} fiele auf {wen.lp}."
        move warten:
            let bisher = len(steps)
    """
    scene = """
        figures: [Jörg, Ork]
        steps:
          - {who: Jörg, does: treffer, target: Ork, wucht: 7, expect: {refused: lebt}}
          - {does: warten, expect: {bisher: 0, züge: 0, lp: {Jörg: 5, Ork: 5}}}
          - {who: Jörg, does: treffer, target: ork, wucht: II, expect: {züge: 1, lp: 105, Ork: {lp: 3}}}
    """
    assert remarks(played(procedure, scene))[0] == "Jörg: Treffer. Ork fiele auf −2."


def test_once_keeps_its_names_and_runs_after_the_first_step_that_meets_it(played):
    procedure = """
        state zeit = 0
        state abgelaufen = []
        move wirken(dauer):
            let ende = zeit + dauer
            once zeit >= ende:
                abgelaufen += [ende]
            ende = 99
        after any:
            zeit += 1
    """
    scene = """
        steps:
          - {does: wirken, dauer: 3, expect: {abgelaufen: []}}
          - {does: wirken, dauer: 1, expect: {abgelaufen: [2]}}
          - {does: wirken, dauer: 9, expect: {abgelaufen: [2, 3]}}
          - {does: wirken, dauer: 9, expect: {abgelaufen: [2, 3]}}
    """
    assert len(played(procedure, scene).comparisons) == 4


def test_a_move_that_is_done_has_its_own_figure_names_and_additions(played):
    procedure = """
        figure lp = 10
        state schritte = 0
        move schlag(target, bonus = 0):
            roll wucht = W6
            target.lp −= wucht + bonus
        move hin_und_her(target):
            do schlag(target)
            do target.schlag(who, bonus = 2)
        before schlag(scharf = 1):
            bonus += scharf
        before any:
            schritte += 1
    """
    scene = """
        figures: [A, B]
        steps:
          - {who: A, does: hin_und_her, target: B, wucht: 1, wucht_2: 4,
             expect: {lp: {A: 3, B: 8}, schritte: 1, target: B, bonus: 3}}
    """
    assert len(played(procedure, scene).comparisons) == 5


def test_cards_share_one_move_unless_they_have_their_own(played):
    procedure = """
        figure ini = 0
        move any card(vz = card.vz, nebenbei = []):
            who.ini += vz + sum(k.vz for k in nebenbei)
        after card if card.art == "Reaktion":
            say "{card} als Reaktion"
        after hieb:
            say "nur der Hieb"
    """
    scene = """
        figures: [A]
        steps:
          - {who: A, does: hieb, expect: {ini: 6, card: hieb}}
          - {who: A, does: Ducken, vz: 2, nebenbei: hieb, expect: {ini: 14, nebenbei: [hieb]}}
    """
    play = played(procedure, scene, CARDS)
    assert remarks(play) == ["nur der Hieb; A: Ini 0 → 6", "Sich ducken als Reaktion; A: Ini 6 → 14"]
    own = played(procedure + "    move hieb:\n", "figures: [A]\nsteps: [{who: A, does: hieb}]", CARDS)
    assert remarks(own) == ["nur der Hieb"]


def test_fields_start_from_each_other_from_the_scene_and_from_a_row(played):
    procedure = """
        figure lp = 2 × kraft
        figure kraft = 3
        figure waffe = none
        state schwächste = first(f for f in figures by f.lp)
        state runde = 1
        move start(überrascht = []):
            for f in überrascht:
                f.lp −= 1
        move schlag:
            roll schaden = who.waffe + 1
    """
    scene = """
        name: s
        runde: 4
        überrascht: Ork
        figures: {Ork: "= monster[ork]", Jörg: {kraft: 1, waffe: 2W4}, Ida: {lp: 9}}
        steps:
          - {who: Ork, does: schlag, schaden: 8, expect: {schaden: 9, lp: 9, schwächste: Jörg, runde: 4}}
          - {who: Jörg, does: schlag, schaden: [4, 3], expect: {schaden: 8, lp: {Jörg: 2, Ida: "= Ork.lp"}}}
    """
    rest = """
        [9]{= s.Ork.lp}, [2]{= lp.Jörg}, [8]{= schritt[2].schaden}, [2]{= schritt[2].lp}, [9]{= s.step[1].Ida.lp}

        ```table
        name: monster
        ```

        | Name | Kraft | Waffe | Beute |
        |---|---|---|---|
        | Ork | 5 | 1W8 | keine |
    """
    assert len(played(procedure, scene, rest).comparisons) == 7


@pytest.mark.parametrize(
    ("dice", "given", "result", "value"),
    [
        ("2W6", "[6, 1]", "w + 1", 8),
        ("2W6", "7", "sum(w)", 7),
        ("3W6", "[6, 5, 1]", "count(w >= 5) + 10 × w[3]", 12),
        ("2W6!", "[6, 2, 6, 1]", "max(w)", 13),
        ("W6!", "9", "max(w)", 9),
        ("W8 + 3", "5", "w", 8),
        ("W6 + W4 + 1", "10", "w", 11),
        ("W6 − W4", "[2, 4]", "w", -2),
        ("4d6kh3", "[1, 2, 3, 4]", "w + len(w)", 12),
        ("max(2W20)", "[3, 17]", "w", 17),
        ("max(2W20)", "17", "w", 17),
        ("(W2)W6", "[2, 5, 6]", "w", 11),
        ('dice(1, ["Kopf", "Zahl"])', "Zahl", '1 if w == "Zahl" else 0', 1),
    ],
)
def test_a_scene_gives_a_roll_as_its_dice_or_their_sum(played, dice, given, result, value):
    procedure = f"move tun:\n    roll w = {dice}\n    let x = {result}"
    assert played(procedure, f"steps: [{{does: tun, w: {given}}}]").steps[0].turn.values["x"] == value


def test_what_did_not_run_is_none_and_earlier_steps_keep_their_names(played):
    procedure = """
        figure zuletzt = none
        move tun(mit = none, wie = none):
            if has(mit):
                let doppelt = 2 × mit
            else if has(wie.tempo):
                let doppelt = wie.tempo
            let bisher = [s.doppelt for s in steps if has(s.doppelt)]
            let davor = who.zuletzt.mit if has(who.zuletzt) else none
            who.zuletzt = this
    """
    scene = """
        figures: [A]
        steps:
          - {who: A, does: tun, mit: 2, expect: {doppelt: 4, davor: none}}
          - {who: A, does: tun, expect: {doppelt: none, davor: 2}}
          - {who: A, does: tun, wie: {tempo: 7}, expect: {doppelt: 7, bisher: [4]}}
    """
    assert len(played(procedure, scene).comparisons) == 6


def test_a_row_tells_who_did_what_and_what_changed(played):
    procedure = (
        "figure lp = 9\nmove schlag(target):\n    roll wurf = 2W6\n    target.lp −= wurf\n    needs hat_Platz: wurf > 2"
    )
    scene = """
        figures: [Jörg, Ork]
        steps:
          - {who: Jörg, does: schlag, target: Ork, wurf: [1, 4]}
          - {who: Jörg, does: schlag, target: Ork, wurf: 2, expect: refused}
    """
    first, second = played(procedure, scene).steps
    assert dict(first.turn.cells) == {
        "Figur": "Jörg",
        "Handlung": "Schlag → Ork (Wurf: 1 4)",
        "Ergebnis": "Ork: Lp 9 → 4",
    }
    assert second.refusal == "Jörg: Schlag. Die Bedingung „Hat Platz“ ist nicht erfüllt."


def test_a_game_fills_its_own_columns_and_draws_a_timeline(played):
    procedure = """
        figure ini = 3
        timeline INI: who.ini
        move tun(vz, malus = 0):
            bar "{vz} VZ" for who from who.ini to who.ini + vz as "move"
            who.ini += vz
            say "Neuer INI": who.ini
            say "Probe {malus:+I}, {vz:I} EG, {vz:+}"
    """
    play = played(procedure, "figures: [A, B]\nsteps: [{who: A, does: tun, vz: 4, malus: − II}]")
    (step,) = play.steps
    assert (play.axis, play.start, step.markers) == ("INI", {"A": 3, "B": 3}, {"A": 7, "B": 3})
    assert [(bar.lane, bar.start, bar.end, bar.kind, bar.label) for bar in step.turn.bars] == [
        ("A", 3, 7, "move", "4 VZ")
    ]
    assert list(step.turn.cells.items())[2:] == [("Neuer INI", "7"), ("Anmerkung", "Probe −\u00a0II, IV EG, +4")]


def test_a_game_may_word_and_place_the_usual_columns(played):
    procedure = """
        move tun(was):
            say Runde: 1
            say Figur: "{who}!"
            say Handlung: was
            needs darf: was == "Ducken" else "Zu weit."
    """
    scene = "figures: [A]\nsteps: [{who: A, does: tun, was: Ducken}, {who: A, does: tun, was: Sprung, expect: refused}]"
    first, second = played(procedure, scene).steps
    assert list(first.turn.cells.items()) == [("Runde", "1"), ("Figur", "A!"), ("Handlung", "Ducken")]
    assert second.refusal == "A: Sprung. Zu weit."


def test_an_entry_of_a_mapping_may_be_read_by_a_later_step(findings):
    procedure = "move ziehen(waffe):\nmove schlagen:\n    let schaden = steps[1].waffe.schaden"
    scene = "steps:\n  - {does: ziehen, waffe: {schaden: 3, gewicht: 2}}\n  - {does: schlagen}"
    [(code, _line, said)] = findings(procedure, scene)
    assert (code, said.split()[0]) == ("scene-unused-key", "`gewicht`")


def test_a_mapping_is_read_by_figure(played):
    procedure = "move teilen(anteile):\n    let summe = sum(anteile[f] for f in figures if has(anteile[f]))"
    scene = "figures: [A, B, C]\nsteps: [{does: teilen, anteile: {A: 1, C: 2}, expect: {summe: 3}}]"
    assert len(played(procedure, scene).comparisons) == 1


def test_a_reason_that_names_the_figure_stands_alone(played):
    procedure = 'move tun:\n    needs wach: false else "{who} schläft."'
    assert remarks(played(procedure, "figures: [A]\nsteps: [{who: A, does: tun, expect: refused}]")) == ["A schläft."]


def test_a_scene_gives_each_throw_of_its_start(played, findings):
    procedure = "figure ini = 0\nmove tun:\nmove start:\n    for f in figures:\n        roll w = W20\n        f.ini = w"
    scene = "figures: [A, B]\nsteps: [{does: tun, expect: {ini: {A: 3, B: 17}}}]\n"
    assert len(played(procedure, scene + "w: 3\nw_2: 17").comparisons) == 2
    [(_code, _line, said)] = findings(procedure, scene + "w: [3, 17]")
    assert "`w_2`" in said


@pytest.mark.parametrize("sign", ["+", "−"])
def test_a_lone_entry_needs_brackets(findings, sign):
    [(_code, _line, said)] = findings(f'state z = []\nmove tun:\n    z {sign}= "blind"', "steps: [{does: tun}]")
    assert "square brackets" in said


def test_a_list_of_figures_holds_no_stranger(findings):
    procedure = "figure lp = 1\nmove feger(ziele = []):\n    for z in ziele:\n        z.lp = 0"
    [(code, _line, said)] = findings(procedure, "figures: [Ork]\nsteps: [{does: feger, ziele: [Ork, Troll]}]")
    assert code == "scene-impossible"
    assert said.startswith("There is no figure `Troll`")


def test_a_sweep_plays_procedures(played):
    procedure = "figure lp = 0\nmove fallen(tiefe):\n    needs hält: tiefe < who.lp\n    who.lp −= tiefe"
    scene = """
        sweep: {n: 1..3}
        figures: {A: {lp: 3}}
        steps: [{who: A, does: fallen, tiefe: = n}]
        show: A.lp
    """
    assert played(procedure, scene).results == (2, 1, None)


def test_a_game_with_procedures_sees_only_its_own(write_book, run):
    def page(lp):
        scene = f"```scene\nfigures: [A]\nsteps: [{{who: A, does: tun, expect: {{lp: {lp}}}}}]\n```\n"
        return scene + (f"```procedure\nfigure lp = {lp}\nmove tun:\n```\n" if lp else "")

    settings = "plugins:\n  - regelwerk:\n      games: [eigen, geerbt]\n"
    inherited = page(1).partition("```procedure")[0]
    files = {"mkdocs.yml": settings, "rules/a.md": page(1), "rules/eigen/a.md": page(2), "rules/geerbt/a.md": inherited}
    assert "3 examples. No errors" in run(write_book(files), "check").output


def test_update_rewrites_what_a_step_expects(write_book, run):
    page = "```procedure\nfigure lp = 4\nmove tun:\n```\n\n"
    page += "```scene\nfigures: [A]\nsteps: [{does: tun, expect: {lp: {A: 1}}}]\n```\n"
    root = write_book({"rules/a.md": page})
    assert run(root, "test", "--update").exit_code == 0
    assert (root / "rules/a.md").read_text("utf-8") == page.replace("A: 1", "A: 4")
