import pickle

import pytest

from regelwerk.messages import _, all_of, one_of, preferred_language, speaking, translated


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({}, "en"),
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "fr_FR.UTF-8"}, "en"),
        ({"LANGUAGE": "fr:de:en", "LANG": "fr_FR.UTF-8"}, "de"),
        ({"REGELWERK_LANGUAGE": "en", "LC_ALL": "de_DE.UTF-8"}, "en"),
        ({"REGELWERK_LANGUAGE": "DE", "LC_ALL": "en_GB.UTF-8"}, "de"),
    ],
)
def test_the_language_comes_from_our_variable_and_then_from_the_system(monkeypatch, variables, language):
    for name in ("REGELWERK_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert preferred_language() == language


def test_a_message_stays_translatable_through_nesting_joining_and_pickling():
    with speaking("de"):
        message = "– " + all_of(["a", "{b}", one_of(["c", "d"])]) + "."
        assert message == "– a, {b} und c oder d."
        assert translated(pickle.loads(pickle.dumps(message)), "en") == "– a, {b} and c or d."
    assert translated("x and y", "de") == "x and y"


def test_numbers_are_spelt_as_the_language_does():
    message = _("{limit:,} {share:.1f} {line}", limit=20_000, share=0.5, line=1200)
    assert (translated(message, "de"), translated(message, "en")) == ("20.000 0,5 1200", "20,000 0.5 1200")
