"""Lines that try several entries, or reach back to an earlier step."""


def test_choose_takes_the_first_entry_that_is_not_refused_and_forgets_the_others(played):
    procedure = """
        figure lp = 5
        move heilen(wer = []):
            let versuche = 0
            choose f in wer:
                versuche += 1
                f.lp += 1
                say "{f} zuerst"
                do prüfung
        part prüfung:
            needs lebt: f.lp > 1 else "{f} ist tot."
        after prüfung:
            needs verletzt: f.lp <= 5
    """
    scene = """
        figures: {A: {lp: 0}, B: {lp: 5}, C: {lp: 3}, D: {lp: 3}}
        steps:
          - {does: heilen, wer: [A, B, C, D], expect: {f: C, versuche: 1, lp: {A: 0, B: 5, C: 4, D: 3}}}
          - {does: heilen, wer: [A, B], expect: {refused: lebt}}
          - {does: heilen, wer: [B, A], expect: {refused: verletzt}}
          - {does: heilen, wer: [], expect: {f: none, versuche: 0}}
    """
    healed, refused, *_ = played(procedure, scene).steps
    assert (healed.turn.cells["Ergebnis"], refused.refusal) == ("C zuerst; C: Lp 3 → 4", "Heilen. A ist tot.")


def test_a_later_step_changes_an_earlier_ones_name_but_not_what_claims_read(played):
    procedure = """
        state letzter = none
        move zaubern(dauer):
            letzter = this
        move dehnen(um):
            letzter.dauer += um
            let dauer = letzter.dauer
            needs kurz: dauer < 10
    """
    scene = """
        steps:
          - {does: zaubern, dauer: 3}
          - {does: dehnen, um: 9, expect: refused}
          - {does: dehnen, um: 2, expect: {dauer: 5}}
    """
    assert len(played(procedure, scene, "[3]{= schritt[1].dauer}").comparisons) == 2
