import os
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from figure_samples import (
    AWKWARD,
    HUNDRED,
    ODDS,
    PLAYS,
    TWELVE,
    odds_html,
    odds_of,
    play_of,
    proposal_files,
    timeline_html,
)
from regelwerk.figures.lettering import width_of, wrapped
from regelwerk.figures.narration import narrate
from regelwerk.figures.scales import round_ticks
from regelwerk.proposals.catalog import catalog_of
from regelwerk.site.html.pictures import dependencies_html

XLINK = "{http://www.w3.org/1999/xlink}href"


def wide(html):
    return ElementTree.fromstring(html)[0]


def texts(element):
    return [text.text for text in element.iter("text")]


def having(element, name):
    return element.findall(f".//*[@class='{name}']")


def href(proposal):
    return f"vorschlag-{proposal.id}/?a&b"


def test_each_figure_has_a_lane_with_its_bars_and_where_it_stood():
    lanes = having(wide(timeline_html(PLAYS["duel"], "", "de")), "rw-lane")
    assert [texts(lane)[0] for lane in lanes] == ["Söldner", "Brakk"]
    assert [texts(bar) for bar in having(lanes[1], "rw-bar")] == [["(2) Parade"], ["(5) Parade"]]
    stops = [(stop.get("data-from"), texts(stop), stop.get("display")) for stop in having(lanes[1], "rw-stop")]
    assert stops == [("0", ["12"], "none"), ("2", ["12", "18"], "none"), ("5", ["12", "26"], None)]


def test_a_bar_runs_between_its_numbers_on_the_axis():
    picture = wide(timeline_html(play_of({"Ghul": -4}, [("Ghul", -4, 3, "action", "Biss")]), "", "de"))
    axis = {text.text: float(text.get("x")) for text in picture.findall("text")}
    left, right = re.match(r"M (\S+) \S+ H (\S+)", having(picture, "rw-bar")[0].find("g/path").get("d")).groups()
    assert (float(left), float(right)) == pytest.approx((axis["−4"], axis["3"]), abs=2)


def test_overlapping_bars_are_stacked_and_following_ones_are_not():
    bars = [(0, 0, "action"), (0, 10, "wait"), (10, 20, "action"), (15, 30, "reaction")]
    play = play_of({"Silja": 0}, *([("Silja", *bar, "Tat")] for bar in bars))
    labels = sorted(having(wide(timeline_html(play, "", "de")), "rw-bar"), key=texts)
    moment, waiting, following, overlapping = (float(bar.find("text").get("y")) for bar in labels)
    assert moment < waiting == following < overlapping


def test_kinds_of_bars_differ_without_colour():
    shapes = []
    for kind in ("action", "reaction", "section", "move", "wait"):
        (bar,) = having(wide(timeline_html(play_of({"A": 0}, [("A", 0, 5, kind, "")]), "", "de")), "rw-bar")
        shapes.append([shape.attrib for shape in bar.iter("path")])
    assert all(one != other for one, other in combinations(shapes, 2))


def test_the_legend_holds_what_the_picture_shows():
    assert texts(wide(timeline_html(PLAYS["duel"], "", "en")))[-4:] == [
        "Action",
        "Reaction",
        "INI",
        "Not allowed: step 3",
    ]


def test_a_scene_is_told_step_by_step():
    assert narrate(PLAYS["duel"], "de")[:4] == [
        "Beginn. INI: Söldner 9, Brakk 12.",
        "Schritt 1 von 5.\nSöldner: Attacke von 9 bis 17. INI: Söldner 17.",
        "Schritt 2 von 5.\nBrakk: Parade von 12 bis 18. INI: Brakk 18.",
        "Schritt 3 von 5.\nNicht erlaubt: Brakk ist nicht an der Reihe.",
    ]
    told = narrate(PLAYS["every kind"], "en")
    assert told[1] == "Step 1 of 7.\nSilja: Erstschlag at −3."
    assert told[3] == "Step 3 of 7.\nGhul: Rennen 13 m from 2 to 8.5. INI: Ghul 8.5."


@pytest.mark.parametrize("play", [replace(PLAYS["duel"], axis=""), play_of({}, "Nein.")])
def test_without_axis_or_lanes_there_is_no_picture(play):
    assert timeline_html(play, "", "de") == ""


def test_a_number_wider_than_the_picture_does_not_stop_it():
    assert "Riese" in texts(wide(timeline_html(play_of({"Riese": 10**400}), "", "de")))


def test_a_curve_passes_through_its_values():
    picture = wide(odds_html(odds_of([3, 1, 2], {"a": lambda n: n / 5}), "de"))
    places = {text.text: (float(text.get("x")), float(text.get("y")) - 4) for text in picture.iter("text")}
    course = [float(number) for number in picture.find("g[@data-series]/path").get("d").split()[1:]]
    assert course[::2] == [places[number][0] for number in "123"]
    assert course[1::2] == pytest.approx([places[f"{percent}\u00a0%"][1] for percent in (20, 40, 60)], abs=0.02)


@pytest.mark.parametrize(("language", "number"), [("de", "0,5"), ("en", "0.5")])
def test_axes_are_in_the_language_of_the_book(language, number):
    assert number in texts(wide(odds_html(odds_of([1, 2, 4], {"a": lambda n: n / 2}, "number"), language)))


def test_named_cases_get_bars_with_their_values():
    assert texts(wide(odds_html(ODDS["words"], "en"))) == [
        *("bei Tag", "bei Nacht", "Würfel: gehen", "62.5%", "7.8%", "Würfel: rennen", "75.0%", "9.4%")
    ]


@pytest.mark.parametrize("size", [Fraction(10**400), Fraction(1, 10**400)])
def test_numbers_beyond_floats_are_drawn(size):
    picture = wide(odds_html(odds_of([1, 2, 3], {"a": lambda n: n * size}, "number"), "de"))
    heights = [float(number) for number in picture.find("g[@data-series]/path").get("d").split()[2::2]]
    assert 0 < heights[2] < heights[1] < heights[0] < float(picture.get("height"))


@pytest.mark.parametrize(("name", "needs"), [("twelve", TWELVE), ("hundred", HUNDRED)])
def test_every_proposal_is_a_link_and_every_need_an_arrow(catalogs, name, needs):
    picture = wide(dependencies_html(catalogs[name], href, "de"))
    assert sorted(link.get(XLINK) for link in picture.iter("a")) == sorted(f"vorschlag-{n}/?a&b" for n in needs)
    arrows = [(int(arrow.get("data-from")), int(arrow.get("data-to"))) for arrow in having(picture, "rw-need")]
    assert sorted(arrows) == sorted((number, other) for number, others in needs.items() for other in others)


def test_arrows_to_different_proposals_never_share_a_rail(catalogs):
    rails = []
    for arrow in having(wide(dependencies_html(catalogs["hundred"], href, "de")), "rw-need"):
        start, x, end = re.match(r"M \S+ (\S+) H (\S+) .* V (\S+)", arrow[0].get("d")).groups()
        rails.append((arrow.get("data-to"), x, *sorted((float(start), float(end)))))
    for (one, x, top, bottom), (other, other_x, other_top, other_bottom) in combinations(rails, 2):
        assert one == other or x != other_x or bottom < other_top or other_bottom < top


def test_proposals_follow_those_they_need_and_say_their_status(catalogs):
    links = {
        link.get("data-proposal"): link for link in wide(dependencies_html(catalogs["twelve"], href, "en")).iter("a")
    }
    assert list(links) == ["1", "2", "3", "6", "4", "5", "7", "10", "9", "11", "8", "12"]
    assert texts(links["5"]) == ["5", "Änderung 5", "needs 2, 4, 6 · rejected"]


def test_only_items_that_need_or_are_needed_are_shown(make_book):
    items = "---\ntitle: Anhang\nstatus: offen\nitems:\n- {id: 1, title: a, status: offen}\n"
    items += "- {id: 2, title: b, status: offen, requires: [1, 99]}\n---\n"
    catalog = catalog_of(make_book(proposal_files({1: []}) | {"proposals/02-anhang.md": items}))
    assert [link.get("data-proposal") for link in wide(dependencies_html(catalog, href, "de")).iter("a")] == [
        *("1", "2.2", "2")
    ]


def test_independent_proposals_get_no_picture(make_book):
    assert dependencies_html(catalog_of(make_book(proposal_files({1: [], 2: []}))), href, "de") == ""


def test_authors_text_stays_text(catalogs):
    title = f"{AWKWARD}\n\x00\x1b"
    for html in (
        timeline_html(PLAYS["awkward"], title, "de"),
        odds_html(replace(ODDS["awkward"], title=title), "de"),
        dependencies_html(catalogs["awkward"], href, "de"),
    ):
        assert not re.search(r"<script|<b>|[{}\n]", html)
        for picture in ElementTree.fromstring(html):
            assert AWKWARD.replace(" ", "") in "".join(texts(picture)).replace(" ", "")
            assert picture.find("title").text and picture.find("desc").text


def test_pictures_are_the_same_in_every_process():
    program = (
        "from figure_samples import *; from regelwerk.site.html.pictures import *;"
        "print(ascii([timeline_html(play, '', 'de') for play in PLAYS.values()]));"
        "print(ascii([odds_html(odds, 'de') for odds in ODDS.values()]))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=Path(__file__).parents[1], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


@given(st.text("aWiä 戦-", max_size=60), st.integers(20, 200))
def test_wrapped_lines_fit_and_lose_nothing(text, room):
    lines = wrapped(text, room)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(width_of(line) <= room + 1e-6 for line in lines)


@given(st.fractions(max_value=0), st.fractions(min_value=0))
def test_a_few_ticks_enclose_any_range(low, high):
    ticks = round_ticks(low, high, 5)
    assert ticks[0] <= low and high <= ticks[-1] and 2 <= len(ticks) <= 7 and 0 in ticks
