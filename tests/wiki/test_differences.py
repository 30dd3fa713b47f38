import pytest
from hypothesis import given
from hypothesis import strategies as st

from regelwerk.document.differences import differences
from regelwerk.document.source import Span
from regelwerk.wiki.merge.three_way import edits, merged
from regelwerk.wiki.merge.word_edits import followed, retyped

ENTRIES = st.lists(st.sampled_from(["Axt 1", "Axt 2", "Bär 1", "Öl", "Tür zu", "Tür auf"]), max_size=8)


def applied(old, new, changes):
    result = list(old)
    for change in reversed(changes):
        result[change.old.start : change.old.stop] = new[change.new.start : change.new.stop]
    return result


@given(ENTRIES, ENTRIES)
def test_changes_lead_from_old_to_new(old, new):
    assert applied(old, new, differences(old, new)) == new == applied(old, new, edits(old, new))


def test_long_sequences_are_compared_as_finely_as_short_ones():
    old = [word for number in range(5000) for word in ("|", f"Zeile {number}")]
    new = ["neu", *old[:4001], "mitten", *old[4002:], "Ende"]
    assert [(len(one.old), len(one.new)) for one in differences(old, new)] == [(0, 1), (1, 1), (0, 1)]


@given(ENTRIES, ENTRIES)
def test_a_change_on_one_side_or_alike_on_both_is_taken(base, other):
    assert merged(base, base, other) == merged(base, other, base) == merged(base, other, other) == other


@given(ENTRIES, ENTRIES, ENTRIES)
def test_a_merge_loses_nothing_new(base, ours, theirs):
    result = merged(base, ours, theirs)
    assert result == merged(base, theirs, ours)
    assert result is None or {*ours, *theirs} - {*base} <= {*result}


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [("Xbc", "aYc", "XYc"), ("aXbc", "aYc", "aXYc"), ("ac", "abY", "aY"), ("aXc", "aYc", None), ("ac", "aYc", None)],
)
def test_neighbours_merge_and_the_same_entry_collides(ours, theirs, result):
    assert merged("abc", ours, theirs) == (result and list(result))


@pytest.mark.parametrize(
    ("source", "before", "after", "result"),
    [
        ("Die _Tür_\nist  zu.", "Die *Tür* ist zu.", "Die *Tür* ist auf.", "Die _Tür_\nist  auf."),
        ("* Äxte\n* Öl", "- Äxte\n- Öl", "- Äxte\n- Seil\n- Öl", "* Äxte\n* Seil\n* Öl"),
        ("* Äxte\n* Öl", "- Äxte\n- Öl", "- Seil\n- Äxte\n- Öl", "* Seil\n* Äxte\n* Öl"),
        ("* Äxte\n* Öl", "- Äxte\n- Öl", "- Öl", "* Öl"),
        ("1. ä\n2. ö", "1. ä\n2. ö", "1. ä\n2. ü\n3. ö", "1. ä\n2. ü\n3. ö"),
        (
            "|a|b|\n|-|-|\n|ä|1|",
            "| a | b |\n|---|---|\n| ä | 1 |",
            "| a | b |\n|---|---|\n| ä | 2 |",
            "|a|b|\n|-|-|\n|ä|2|",
        ),
        ("Siehe [Öl][1].", "Siehe [Öl](öl.md).", "Lies [Öl](öl.md).", "Lies [Öl][1]."),
        ("| ä    |    1 |", "| ä | 1 |", "| Öl | 100 |", "| Öl   |  100 |"),
        ("vz: 6", "Dauer 7", "Dauer 8", None),
    ],
)
def test_an_edit_is_retyped_in_the_authors_spelling(source, before, after, result):
    assert retyped(source, before, after) == result


@pytest.mark.parametrize(
    ("after", "text"),
    [
        ("Er wirft nach 2 IP.", "2 IP"),
        ("Sie schießt in etwa 3 IP.", "3 IP"),
        ("Sie schießt nach zwei IP.", "zwei IP"),
        ("Sie schießt sofort.", None),
        ("Sie schießt.", None),
    ],
)
def test_a_span_follows_its_words(after, text):
    (span,) = followed([Span(17, 21)], "Sie schießt nach 2 IP.", after)
    assert (span and after[span.start : span.end]) == text
