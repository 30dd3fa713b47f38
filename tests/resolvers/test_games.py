"""What the bundled pages do not show: impossible input, rarer turns, and rules that an author changes."""

import pytest

CONFLICT = "{who: Dan, does: konflikt, level: normal}"
VILLAIN = "{who: Dan, does: konflikt, level: normal, villains: {Hüne: 4}}"
ROUNDS = "{mode: rundenmodus, begins: Spieler}"
FREEZE = "{who: Jörg, does: Eis, target: Ork, effect: vereist, lasts: 2, immobile: true}"
DECLARE = "{who: Klaus, declares: angriff, target: Änne}"
HEADS = {
    "faint": "figures: {Jörg: 6, Änne: 4, Dan: 0}\nskills: {Jörg: {Fechten: 5}}",
    "sturm": "sides: {Spieler: [Jörg, Änne], Gegner: [Ork]}",
    "reversed": "figures: {Jörg: 30, Änne: 20, Klaus: 15}",
}


def scene(resolver, steps, head=""):
    return f"{head or HEADS[resolver]}\nsteps:\n" + "".join(f"  - {step}\n" for step in steps)


IMPOSSIBLE_STEPS = {
    "faint": [
        ([CONFLICT, "{who: Jörg, does: angriff, roll: 7}"], "7", "`angriffswürfel` is W6"),
        ([CONFLICT, "{who: Jörg, does: unvorsichtig, roll: [6, 4]}"], "4", "`manöverwürfel` is W3"),
        ([CONFLICT, "{who: Jörg, does: unvorsichtig, roll: [6]}"], "[6]", "needs 2 throws, but gives 1"),
        ([CONFLICT, "{who: Jörg, does: heldentat, roll: []}"], "[]", "needs 1 throw, but gives 0"),
        (["{who: Jörg, does: probe, roll: 0}"], "0", "from 1 to 12"),
        (["{who: Jörg, does: probe, roll: [3, 4]}"], "[3, 4]", "needs 1 throw, but gives 2"),
        (["{who: Jürg, does: probe, roll: 3}"], "Jürg", "Did you mean `Jörg`?"),
        (["{who: Jörg, does: probe, skill: Fehcten, roll: 3}"], "Fehcten", "Did you mean `Fechten`?"),
        (["{who: Dan, does: probe, roll: 3}"], "{who: Dan, does: probe, roll: 3}", "spend 1 AP here, but has only 0"),
        (["{who: Änne, does: probe, roll: 3, boost: 2}"], "{who: Änne, does: probe, roll: 3, boost: 2}", "spend 5"),
        (["{who: Jörg, does: probe, roll: 3, boost: 9, pot: 19}"], "19", "the pot holds only 18"),
        (["{who: Jörg, does: probe, roll: 3, pot: 2}"], "2", "this costs only 1"),
        (["{who: Jörg, does: handeln}", "{who: Dan, does: blocken}"], "{who: Dan, does: blocken}", "has only 0"),
        (["{who: Jörg, does: probe, roll: 3}", "{who: Änne, does: blocken}"], "blocken", "no action that Änne"),
        (
            ["{who: Jörg, does: probe, roll: 12}", "{who: Jörg, does: heldentat, roll: 3}"],
            "heldentat",
            "not just failed",
        ),
        (["{who: Jörg, does: angriff, roll: 3}"], "angriff", "No conflict"),
        ([CONFLICT, "{who: Jörg, does: probe, roll: 3}"], "probe", "no place in a conflict"),
        ([CONFLICT, "{who: Jörg, does: angriff, target: Änne, roll: 3}"], "Änne", "cannot be the target"),
        ([CONFLICT, "{who: Jörg, does: unterstützend, ally: Jörg, roll: 3}"], "Jörg", "cannot be the ally"),
        ([CONFLICT, "{who: Dan, does: heldentat, target: Jörg, roll: 3}"], "Dan", "no player in this conflict"),
        (["{who: Dan, does: konflikt, level: normal, villains: {Hüne: 11}}"], "11", "only 10 are left"),
        (["{who: Dan, does: konflikt, level: normal, villains: {Änne: 1}}"], "Änne", "is a player"),
    ],
    "sturm": [
        (["{who: Jörg, does: Suchen, dice: 2, roll: [7, 1]}"], "[7, 1]", "A W6 cannot show 7."),
        (["{who: Jörg, does: Suchen, dice: 3, roll: [5, 1]}"], "[5, 1]", "1 throw is missing."),
        (["{who: Jörg, does: Suchen, dice: 2, roll: [6, 1]}"], "[6, 1]", "Each 6 needs one more"),
        (["{who: Jörg, does: Suchen, dice: 1, roll: [5, 1]}"], "[5, 1]", "left over"),
        (["{who: Jörg, does: Hieb, target: Orc}"], "Orc", "Did you mean `Ork`?"),
        (["{who: Jörg, does: Hieb, target: Ork}", "{who: Änne, reacts: Schild}"], "Schild", "not aimed at Änne"),
        (["{mode: frei}"], "frei", "in this mode already"),
    ],
    "reversed": [
        (["{who: Klaus, does: angriff, target: Anne}"], "Anne", "Did you mean `Änne`?"),
        (["{who: Klaus, does: angriff, target: Klaus}"], "Klaus", "needs an opponent"),
        (["{who: Klaus, does: angriff, target: Änne, falls: Jörg}"], "Jörg", "cannot bring down Jörg"),
    ],
}


@pytest.mark.parametrize(
    ("resolver", "steps", "blamed", "said"),
    [(resolver, *case) for resolver, cases in IMPOSSIBLE_STEPS.items() for case in cases],
)
def test_an_impossible_step_is_an_error_at_its_line(play, resolver, steps, blamed, said):
    played = play(resolver, scene(resolver, steps))
    assert (played.only.code, played.blamed) == ("scene-impossible", blamed)
    assert played.only.location.line_text == f"  - {steps[-1]}"
    assert said in f"{played.only.message} {played.only.hint}"


@pytest.mark.parametrize(
    ("resolver", "head", "step", "blamed", "said"),
    [
        ("faint", "figures: {Dan: -1}", CONFLICT, "-1", "too small"),
        ("faint", "figures: [Dan]", CONFLICT, "Dan", "alone"),
        ("faint", "figures: {Dan: 0, Jörg: 0}", CONFLICT, "normal", "no points"),
        ("faint", "figures: [Dan]\nskills: {Dan: {Mut: 13}}", CONFLICT, "13", "Use 12 or less"),
        ("faint", "figures: [Dan]\nskills: {Don: {Mut: 1}}", CONFLICT, "Don", "no figure"),
        ("faint", "", "{who: Dan, does: konflikt, level: mittel}", "mittel", "mittel"),
        ("faint", "", "{who: Jörg, does: probe, roll: 3, circumstance: Regen}", "Regen", "Regen"),
        ("sturm", "sides: {Spieler: [Jörg], Gegner: [Jörg]}", ROUNDS, "Jörg", "listed twice"),
        ("sturm", "sides: {Spieler: []}", ROUNDS, "{Spieler: []}", "needs a figure"),
        ("sturm", "", "{mode: rundenmodus, begins: Gegnre}", "Gegnre", "Did you mean `Gegner`?"),
        ("sturm", "", f"{ROUNDS}\n  - {{who: Jörg, does: Sturm, kind: Gebet}}", "Gebet", "Gebet"),
        ("sturm", "", f"{ROUNDS}\n  - {FREEZE.replace('2', '101')}", "101", "at most 100 rounds"),
        ("reversed", "figures: {Klaus: {roll: 11, handeln: 4}}", DECLARE, "11", "`initiativewürfel` is W10"),
        ("reversed", "figures: {Klaus: 9, Änne: 9}", DECLARE, "{Klaus: 9, Änne: 9}", "`ties: [Klaus, Änne]`"),
        ("reversed", "figures: {Klaus: 9}\nmelee: []", "{who: Klaus, does: lösen}", "lösen", "not in the melee"),
    ],
)
def test_an_impossible_setup_is_an_error_at_its_value(play, resolver, head, step, blamed, said):
    played = play(resolver, scene(resolver, [step], head))
    assert played.blamed == blamed
    assert said in f"{played.only.message} {played.only.hint}"


STORIES = {
    "an action with a row of its own takes that row's rounds": (
        "sturm",
        ROUNDS,
        "{who: Jörg, does: beschwoerung, expect: {progress: 1, done: false}}",
        "{who: Änne, does: Armbrust, kind: gewöhnlich, expect: {done: true}}",
    ),
    "a conflict is lost, and the AP return": (
        "faint",
        CONFLICT,
        "{who: Dan, does: angriff, target: Änne, roll: 4}",
        "{who: Dan, does: angriff, target: Jörg, roll: 6, expect: {outcome: verloren, ap: {Jörg: 6, Änne: 4}}}",
        "{who: Jörg, does: probe, roll: 1, expect: {ap: {Jörg: 5}}}",
    ),
    "a heroic deed takes the last AP, and wins": (
        "faint",
        CONFLICT,
        "{who: Jörg, does: heldentat, roll: [5, 5], expect: {outcome: gewonnen, ap: {Jörg: 6}}}",
    ),
    "a villain outlasts the rest": (
        "faint",
        VILLAIN,
        "{who: Jörg, does: angriff, roll: 6, expect: {points: 4, outcome: ''}}",
        "{who: Dan, does: angriff, target: Jörg, roll: 1, expect: {refused: untergrenze}}",
        "{who: Hüne, does: vorsichtig, roll: 1, expect: {villains: {Hüne: 5}}}",
        "{who: Änne, does: angriff, roll: 5, expect: {outcome: gewonnen}}",
    ),
    "the leader supports a villain, and passes": (
        "faint",
        VILLAIN,
        "{who: Dan, does: unterstützend, target: Jörg, ally: Hüne, roll: 3, expect: {damage: 2, villains: {Hüne: 7}}}",
        "{who: Dan, does: passen, expect: {points: 10}}",
        "{who: Änne, does: passen}",
        "{who: Jörg, does: passen, expect: {round: 1}}",
        "{who: Jörg, does: passen, expect: {round: 2}}",
    ),
    "a new evening brings a new heroic deed and a full pot": (
        "faint",
        "{who: Jörg, does: probe, roll: 1, pot: 1}",
        "{who: Jörg, does: heldentat, roll: 11, boost: 1, pot: 3, expect: {success: true, pot: 14}}",
        "{does: abend, expect: {pot: 18, next_cost: {Jörg: 1}}}",
        "{who: Jörg, does: probe, roll: 1}",
        "{who: Jörg, does: heldentat, roll: 2, expect: {success: false}}",
    ),
    "when all have passed, the asking starts again": (
        "faint",
        "{who: Dan, does: passen}",
        "{who: Dan, does: ereignis, expect: refused}",
        "{who: Änne, does: passen}",
        "{who: Jörg, does: passen}",
        "{who: Dan, does: ereignis, expect: {leader: Dan}}",
    ),
    "a frozen figure loses as many turns as the effect lasts": (
        "sturm",
        ROUNDS,
        FREEZE,
        "{who: Änne, does: Hieb, expect: {next: Spieler}}",
        "{who: Änne, does: Hieb, expect: {round: 2}}",
        "{who: Jörg, does: Hieb, expect: {next: Spieler, immobile: [Ork]}}",
        "{who: Änne, does: Hieb, expect: {round: 3, immobile: [Ork]}}",
        "{who: Jörg, does: Hieb, expect: {next: Gegner, immobile: []}}",
    ),
    "effects end even if nobody can act": (
        "sturm",
        ROUNDS,
        FREEZE,
        "{who: Änne, does: Eis, target: Jörg, effect: starr, lasts: 100, immobile: true}",
        "{who: Änne, does: Eis, effect: starr, lasts: 100, immobile: true, expect: {immobile: [Jörg, Änne]}}",
        "{who: Ork, does: Eis, effect: starr, lasts: 100, immobile: true, expect: {round: 3}}",
        "{who: Jörg, does: Hieb, expect: {round: 101, immobile: [Änne, Ork]}}",
    ),
    "a long action starts afresh after a break": (
        "sturm",
        "{mode: rundenmodus, begins: = 'Gegner' if 1 > 0 else 'Spieler'}",
        "{who: Ork, does: Tornado, kind: Beschwörung}",
        *("{who: Jörg, does: wartet}", "{who: Änne, does: wartet}", "{who: Ork, does: wartet}"),
        *("{who: Jörg, does: wartet}", "{who: Änne, does: wartet}"),
        "{who: Ork, does: Tornado, kind: Beschwörung, expect: {progress: 1, done: false}}",
        *("{who: Jörg, does: wartet}", "{who: Änne, does: wartet}"),
        "{who: Ork, does: Tornado, expect: {progress: 2, done: true}}",
    ),
    "one try holds in rounds for what is no combat, and for each figure": (
        "sturm",
        "{who: Jörg, does: Öffnen, highest: 2}",
        ROUNDS,
        "{who: Jörg, does: oeffnen, highest: 9, combat: false, expect: {result: 2, counts: false}}",
        "{who: Änne, does: Öffnen, highest: 9, combat: false, expect: {result: 9, counts: true}}",
    ),
    "the highest pre-empts first": (
        "reversed",
        DECLARE,
        "{who: Änne, does: anderes}",
        "{who: Jörg, does: anderes, expect: {refused: vortritt}}",
        "{who: Klaus, does: angriff, target: Änne}",
        "{who: Jörg, does: anderes, expect: {preempts: false, order: [Änne, Klaus, Jörg]}}",
    ),
    "whoever has acted cannot pre-empt, and the next lowest declares": (
        "reversed",
        "{who: Klaus, does: anderes}",
        "{who: Jörg, does: anderes, expect: {refused: pflicht_zur_ansage}}",
        "{who: Änne, declares: angriff, target: Klaus}",
        "{who: Änne, declares: anderes, expect: {refused: bindung_an_die_ansage}}",
        "{who: Klaus, does: lösen, expect: {refused: aktionen_je_runde}}",
        "{who: Jörg, does: anderes, falls: Klaus, expect: {preempts: true}}",
        "{who: Änne, does: angriff, target: Klaus, expect: {foiled: true}}",
        "{who: Änne, does: anderes, expect: {round: 2}}",
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_rarer_turns(play, story):
    resolver, *steps = STORIES[story]
    assert not play(resolver, scene(resolver, steps)).diagnostics


@pytest.mark.parametrize(
    ("resolver", "edit", "steps"),
    [
        (
            "faint",
            "topf_für_den_kl = false",
            ["{who: Dan, does: ereignis}", "{who: Dan, does: probe, roll: 1, pot: 1}"],
        ),
        ("faint", "topf_zum_blocken = false", ["{who: Jörg, does: handeln}", "{who: Dan, does: blocken, pot: 1}"]),
        ("sturm", "handeln_im_zug_der_gegner = false", [ROUNDS, "{who: Ork, does: Hieb}"]),
        ("sturm", "reaktion_bei_bewegungsunfähigkeit = false", [ROUNDS, FREEZE, "{who: Ork, reacts: Schild}"]),
        (
            "sturm",
            "handeln_bei_bewegungsunfähigkeit = false",
            [ROUNDS, FREEZE, "{who: Änne, does: Hieb}", "{who: Ork, does: Hieb}"],
        ),
        ("reversed", "bindung_an_die_ansage = true", [DECLARE, "{who: Klaus, does: anderes}"]),
        (
            "reversed",
            "handeln_am_boden = false",
            [DECLARE, "{who: Jörg, does: anderes, falls: Klaus}", "{who: Klaus, does: angriff, target: Änne}"],
        ),
    ],
)
def test_the_book_decides_what_is_forbidden(play, resolver, edit, steps):
    rule, _, value = edit.partition(" = ")
    assert f"breaks the rule `{rule}`" in play(resolver, scene(resolver, steps)).only.message
    assert not play(resolver, scene(resolver, steps), edit=(edit, f"{rule} = not {value}")).diagnostics


@pytest.mark.parametrize(
    ("setting", "keys", "expect"),
    [
        ("frei", "", "{foiled: false, free_attacks: [], melee: [Jörg, Klaus]}"),
        ("Attacke", "success: false,", "{foiled: true, melee: [Jörg, Änne, Klaus]}"),
        ("Attacke", "success: true,", "{foiled: false, melee: [Jörg, Klaus]}"),
        ("Zusatzangriff", "against: Klaus,", "{foiled: false, free_attacks: [Klaus], order: [Änne]}"),
        ("Zusatzangriff", "against: Klaus, falls: Änne,", "{foiled: true, fallen: [Änne]}"),
    ],
)
def test_disengaging_is_a_setting_of_the_book(play, setting, keys, expect):
    steps = [DECLARE, f"{{who: Änne, does: lösen, {keys} expect: {expect}}}"]
    assert not play("reversed", scene("reversed", steps), edit=('= "frei"', f'= "{setting}"')).diagnostics


def test_an_unknown_setting_is_reported_where_it_stands(play):
    found = play("reversed", scene("reversed", ["{who: Klaus, does: lösen}"]), edit=('= "frei"', '= "Atacke"')).only
    assert (found.location.path, found.hint) == ("rules/umgekehrte_initiative/loesen.md", "Did you mean `attacke`?")


def test_an_effect_cannot_last_without_end(play):
    steps = [ROUNDS, FREEZE.replace("lasts: 2", "lasts: 1000000")]
    assert play("sturm", scene("sturm", steps)).only.code == "limit-scene"
