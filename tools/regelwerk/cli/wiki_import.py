"""`import`."""

from __future__ import annotations

import posixpath
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from regelwerk.book.book import Book
from regelwerk.book.encoding import decode
from regelwerk.book.files.changes import commit, locked
from regelwerk.book.files.loader import load_book
from regelwerk.book.folder import MAX_TEXT_BYTES, read_found
from regelwerk.cli import counts, terminal
from regelwerk.cli.options import book_root
from regelwerk.document.diagnostics import BookError, error, has_errors, refusal
from regelwerk.document.ids import page_id as page_id_of
from regelwerk.document.source import Location, Source
from regelwerk.messages import _, all_of, ngettext
from regelwerk.wiki.addresses import page_name, proposals_page_id
from regelwerk.wiki.folder_import import FolderImport, import_folder
from regelwerk.wiki.handkept.origin import REST
from regelwerk.wiki.text_import import import_text

_LISTED_KINDS = 12
_FOLDER = click.Path(path_type=Path, exists=True, file_okay=False)


@click.command("import")
@click.argument("pages", type=click.Path(path_type=Path, exists=True, allow_dash=True))
@click.option("--media", type=_FOLDER, metavar="DIR", help="The wiki's `data/media` folder, to copy into the book.")
@click.option("--force", is_flag=True, help="Overwrite files that the book already has.")
@click.option("--page", metavar="PAGE", help="The page that a converted text is meant for. Links are spelt from there.")
@click.option("--proposals", metavar="ID", help="The wiki page on which the group keeps its proposals.")
def import_pages(pages: Path, media: Path | None, force: bool, page: str | None, proposals: str | None) -> None:
    """Convert a DokuWiki's `data/pages` folder into pages of the book.

    Given one file, or `-` for text that you paste, it prints the Markdown and changes nothing.
    """
    is_text = str(pages) == "-" or not pages.is_dir()
    if is_text and (media or force):
        raise click.UsageError(_("`--media` and `--force` go with a folder of pages, not with one text."))
    if is_text and proposals is not None:
        raise click.UsageError(_("`--proposals` goes with a folder of pages, since the proposals need their places."))
    if is_text:
        _print_converted(pages, page)
        return
    if page:
        raise click.UsageError(_("`--page` goes with one file or with `-`, not with a folder."))
    book_root().mkdir(parents=True, exist_ok=True)
    book = load_book(book_root(), may_be_empty=True, may_be_plain=False)
    with terminal.progress(_("Converting pages")) as advance:
        imported = import_folder(book, pages, media, advance, proposals)
    with locked(book.folder):
        commit(book.folder, _changes(book, imported, force))
    book.folder.path(book.settings.rules).mkdir(parents=True, exist_ok=True)  # the wiki may hold only proposals
    terminal.show_diagnostics(sorted(imported.diagnostics))
    terminal.echo(terminal.printable(_summary(book, imported)))
    if media is None and (pages.resolve().parent / "media").is_dir():
        advice = _("The wiki's images are not copied yet: add `--media {folder}`.", folder=pages.parent / "media")
        terminal.echo(terminal.printable(advice))
    if has_errors(imported.diagnostics):
        raise click.exceptions.Exit(1)


def _print_converted(file: Path, page: str | None) -> None:
    book = load_book(book_root(), may_be_empty=True)
    imported = import_text(book, _pasted() if str(file) == "-" else read_found(str(file), file), page)
    terminal.echo(imported.markdown.rstrip("\n"))
    terminal.show_diagnostics(imported.warnings, err=True)


def _pasted() -> Source:
    if sys.stdin.isatty():
        on_windows = _("Paste the wiki's text. Then press Ctrl+Z and Enter on an empty line.")
        elsewhere = _("Paste the wiki's text. Then press Ctrl+D on an empty line.")
        terminal.echo(on_windows if sys.platform == "win32" else elsewhere, err=True)
    content = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
    if len(content) > MAX_TEXT_BYTES:
        message = _("This text is larger than {limit} MB.", limit=MAX_TEXT_BYTES // 1_000_000)
        raise refusal("limit-file-size", Location("<text>"), message, _("Convert it in several parts."))
    return decode("<text>", content)


def _changes(book: Book, imported: FolderImport, force: bool) -> dict[str, bytes]:
    on_disk = {name: path for name in imported.files if (path := book.folder.path(name)).exists()}
    changed = {
        name for name, path in on_disk.items() if not path.is_file() or path.read_bytes() != imported.files[name]
    }
    if changed and not force:
        message = _("The book already has this file, with other content. Nothing was imported.")
        hint = _("Move it away, or overwrite it with `--force`.")
        raise BookError(*(error("import-would-overwrite", Location(name), message, hint) for name in sorted(changed)))
    return {name: content for name, content in imported.files.items() if name in changed or name not in on_disk}


def _summary(book: Book, imported: FolderImport) -> str:
    files = all_of([counts.pages(imported.pages), counts.media_files(imported.media)])
    lines = [_("Imported {amounts} into {folder}/.", amounts=files, folder=book.settings.rules)]
    if kinds := imported.raw_kinds.most_common():
        share = 100 * imported.raw_characters / imported.characters
        lines.append(
            _("{share:.1f}% of the text stays DokuWiki markup, which goes back to the wiki unchanged:", share=share)
        )
        if rest := [count for _kind, count in kinds[_LISTED_KINDS:]]:
            others = ngettext("of {count:,} other kind", "of {count:,} other kinds", len(rest))
            kinds[_LISTED_KINDS:] = [(others, sum(rest))]
        lines += (_("{number:>7,}  {kind}", number=count, kind=kind) for kind, count in kinds)
    else:
        lines.append(_("All of the text is Markdown now."))
    lines += _about_proposals(book, imported)
    return "\n".join([*lines, _("Next: `regelwerk check` lists the links that lead nowhere.")])


def _about_proposals(book: Book, imported: FolderImport) -> Iterator[str]:
    for page_id in imported.handkept:
        yield _(
            "`{id}` looks like a page of proposals. To get them as proposals, remove `{path}` and import again with "
            "`--proposals {id} --force`.",
            id=page_id,
            path=book.settings.path_of(page_name(book, page_id) or ""),
        )
    if not (found := imported.proposals):
        return
    folder = book.settings.proposals
    yield _("Imported {amounts} into {folder}/.", amounts=counts.proposals(found.count), folder=folder)
    if found.unplaced:
        yield _(
            "Rule texts with a place: {placed} of {all}. `regelwerk proposal place ID` offers places for the others.",
            placed=found.placed,
            all=found.placed + found.unplaced,
        )
    elif found.placed:
        yield _("Each rule text has its place.")
    yield _("What belongs to no proposal is in {path}.", path=posixpath.join(folder, REST))
    if page_name(book, proposals_page_id(book)) != found.name:
        inside = page_id_of(found.name, book.settings.wiki.naming)
        yield _("If the wiki stays in use, set `wiki: proposals_page: {id}`, so that they keep their page.", id=inside)
