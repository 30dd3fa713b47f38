"""What groups call the parts of a proposal, and its statuses. All is spelt as `key_of` gives it."""

from __future__ import annotations

import re

from regelwerk.proposals.model import Status
from regelwerk.workflow.directions.tokens import key_of

_ROLES = {
    "number": "nr no nummer number id num lfd_nr",
    "title": "vorschlag titel thema name antrag idee regel hausregel proposal title topic subject idea rule house_rule "
    "suggestion",
    "status": "status stand zustand entscheidung ergebnis beschluss state decision outcome verdict result",
    "owner": "wer zustaendig verantwortlich kuemmerer kuemmert_sich wer_kuemmert_sich bearbeiter bearbeiterin betreuer "
    "betreut_von pate owner who assignee assigned assigned_to responsible champion sponsor lead",
    "author": "von autor autorin vorgeschlagen_von eingereicht_von author by from proposer proposed_by",
    "requires": "braucht benoetigt setzt_voraus baut_auf abhaengig_von requires needs depends_on builds_on",
    "date": "datum date",
    "where": "wo wohin ort stelle ziel zielseite seite fundstelle einfuegen einfuegestelle position betrifft where "
    "location place placement target target_page page goes affects applies_to",
    "notes": "notizen notiz anmerkungen kommentare kommentar bemerkungen bemerkung diskussion meinungen notes comments "
    "comment remarks discussion feedback",
    "question": "offene_frage offene_fragen frage open_question open_questions question",
    "old": "bisher bisheriger_text bisherige_regel alt alter_text vorher aktuell aktueller_text old old_text before "
    "current currently current_text current_rule current_wording was",
    "text": "regeltext text neu neuer_text nachher wortlaut neue_regel new new_text after rule_text wording new_rule "
    "new_wording proposed proposed_text proposed_rule",
}
_STATUSES = {
    Status.OPEN: "offen neu entwurf idee in_diskussion diskussion in_arbeit im_test vertagt zurueckgestellt open new "
    "draft pending proposed undecided discussion in_discussion under_discussion in_review under_review review testing "
    "playtesting in_progress deferred postponed on_hold todo",
    Status.ADOPTED: "uebernommen angenommen akzeptiert beschlossen erledigt umgesetzt eingearbeitet eingebaut adopted "
    "accepted approved done merged implemented passed agreed",
    Status.REVISED: "geaendert ueberarbeitet revised changed amended reworked modified",
    Status.REJECTED: "verworfen abgelehnt zurueckgezogen gestrichen nicht_uebernommen nicht_angenommen rejected "
    "declined dropped withdrawn denied refused discarded not_adopted not_accepted",
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
_STATUS_OF = {word: status for status, words in _STATUSES.items() for word in words.split()}
_SIGNS = {"✔": Status.ADOPTED, "✓": Status.ADOPTED, "✅": Status.ADOPTED, "✘": Status.REJECTED, "❌": Status.REJECTED}
_NUMBERED = re.compile(
    r"(?:(?i:vorschlag|antrag|idee|hausregel|proposal|idea|suggestion|house rule|nr\.?|no\.?) *#?|#|[A-Z]{1,3}-?)"
    r"(?P<called>\d{1,6}(?:\.\d{1,6})?)(?!\w)[ .:)–—-]*|(?P<bare>\d{1,6}(?:\.\d{1,6})?)(?:[.:)]| [–—-])? +"
)
_PART = re.compile(r"(?i:teil|part) +(\w{1,3})\b[ ,.:–—-]*")


def role_of(label: str) -> str:
    """Empty for any other words."""
    key = key_of(label)
    if label.strip() == "#":
        return "number"
    return _ROLE_OF.get(key) or ("notes" if re.match(r"notizen_zu|notes_on_", key) else "")


def status_of(text: str) -> tuple[Status | None, bool]:
    """And whether the text says more than that, as „angenommen am 3. Mai“ does."""
    if not (words := key_of(text)):
        return _SIGNS.get(text.strip()[:1], None if text.strip(" -–?") else Status.OPEN), False
    if words in _STATUS_OF:
        return (None, True) if "?" in text else (_STATUS_OF[words], False)
    steps = words.split("_")
    found = (_STATUS_OF.get("_".join(steps[:count])) for count in (2, 1))
    return next(filter(None, found), None), True


def numbered(heading: str) -> tuple[str, str]:
    """The number, if it has one, and the title."""
    if not (found := _NUMBERED.match(heading)):
        return "", heading
    number = ".".join(str(int(one)) for one in (found["called"] or found["bare"]).split("."))
    return number, heading[found.end() :] or heading


def exported_number(heading: str) -> str:
    """Only of a heading as our own export writes it."""
    found = re.match(r"(?:Vorschlag|Proposal) (\d{1,9}(?:\.\d{1,9})?) – ", heading)
    return found[1] if found else ""


def part_named(caption: str) -> tuple[str, str]:
    """„Teil B, Gegner umstoßen“ gives `B` and the rest."""
    return (found[1], caption[found.end() :]) if (found := _PART.match(caption)) else ("", caption)
