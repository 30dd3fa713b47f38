"""`--help` and click's own words, in the terminal's language.

Commands are declared in plain English. `tools/update_catalogues.py` collects their texts through `reworded`.
"""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import TypeVar

import click

from regelwerk.messages import N_, terminal_language
from regelwerk.messages.catalogues import catalogue

C = TypeVar("C", bound=click.Command)

PLACEHOLDER = "placeholder"
"""The catalogues' context for words such as the PAGE in `--page PAGE`."""

CLICK_WORDS = (
    N_("Usage:"),
    N_("Options"),
    N_("Commands"),
    N_("required"),
    N_("default: {default}"),
    N_("Show this message and exit."),
    N_("Try '{command} {option}' for help."),
    N_("Error: {message}"),
    N_("Aborted!"),
    N_("Missing command."),
    N_("Missing argument"),
    N_("Missing option"),
    N_("No such command {name!r}."),
    N_("No such option {name!r}."),
    N_("Did you mean {possibility}?"),
    N_("(Did you mean one of: {possibilities}?)"),
    N_("Got unexpected extra argument ({args})"),
    N_("Got unexpected extra arguments ({args})"),
    N_("Option {name!r} does not take a value."),
    N_("Option {name!r} requires an argument."),
    N_("Invalid value: {message}"),
    N_("Invalid value for {param_hint}: {message}"),
    N_("{value!r} is not one of {choices}."),
    N_("{value} is not in the range {range}."),
    N_("Shell completion is not supported for Bash versions older than 4.4."),
    N_("Couldn't detect Bash version, shell completion is not supported."),
)
CLICK_WORDS_WITH_NOUNS = {
    "{value!r} is not a valid {number_type}.": N_("{value!r} is not a number that fits here."),
    "{name} {filename!r} does not exist.": N_("{filename!r} does not exist."),
    "{name} {filename!r} is a file.": N_("{filename!r} is a file, not a folder."),
    "{name} {filename!r} is a directory.": N_("{filename!r} is a folder, not a file."),
    "{name} {filename!r} is not readable.": N_("{filename!r} is not readable."),
}
"""click would fill in an English noun, so these are translated without it."""


def in_terminal_language(command: C) -> C:
    words = catalogue(terminal_language())
    return reworded(command, words.gettext, lambda word: words.pgettext(PLACEHOLDER, word))


def reworded(command: C, paragraph: Callable[[str], str], placeholder: Callable[[str], str]) -> C:
    """A copy, with its subcommands. Paragraphs that start with `\\b` are sample calls, and stay."""

    def help_text(text: str | None) -> str | None:
        parts = inspect.cleandoc(text or "").split("\n\n")
        return text and "\n\n".join(one if one[0] == "\b" else paragraph(" ".join(one.split())) for one in parts)

    def placeholders(text: str) -> str:
        return re.sub("[A-Z]{3,}", lambda word: placeholder(word[0]), text)

    command = copy(command)
    command.help, command.params = help_text(command.help), [*map(copy, command.params)]
    command.short_help = re.split(r"(?<=\.)\s", command.help or "")[0]  # click would cut it off at the margin
    command.options_metavar = placeholders(command.options_metavar or "")
    for parameter in command.params:
        if not (getattr(parameter, "is_flag", False) or isinstance(parameter.type, click.Choice)):
            parameter.metavar = placeholders(parameter.make_metavar(click.Context(command)))
        if isinstance(parameter, click.Option):
            parameter.help = help_text(parameter.help)
    if isinstance(command, click.Group):
        command.subcommand_metavar = placeholders(command.subcommand_metavar)
        command.commands = {name: reworded(one, paragraph, placeholder) for name, one in command.commands.items()}
    return command


@contextmanager
def click_translated() -> Iterator[None]:
    """click asks gettext's global catalogue, which only the environment can choose. So it gets our functions."""
    if terminal_language() == "en":
        yield
        return

    def single(text: str) -> str:
        return catalogue(terminal_language()).gettext(CLICK_WORDS_WITH_NOUNS.get(text, text))

    ours = {"_": single, "ngettext": lambda one, several, count: single(one if count == 1 else several)}
    modules = [vars(module) for name, module in [*sys.modules.items()] if name.startswith("click.")]
    theirs = [(module, {name: module[name] for name in ours if name in module}) for module in modules]
    for module, functions in theirs:
        module.update({name: ours[name] for name in functions})
    try:
        yield
    finally:
        for module, functions in theirs:
            module.update(functions)
