"""The German and English words of a direction, as `clean_id` spells them, and what each is for."""

from __future__ import annotations

_WORDS = {
    "after": "nach hinter anschliessend im_anschluss after behind following",
    "before": "vor ueber oberhalb before above preceding ahead_of in_front_of",
    "under": "unter unterhalb under below beneath underneath",
    "between": "zwischen between",
    "start": "anfang beginn abschnittsanfang seitenanfang oben start beginning top",
    "end": "ende schluss abschnittsende seitenende unten anhaengen angehaengt end bottom append appended",
    "replace": "ersetzt ersetzen ersetze ersatz statt anstatt anstelle an_stelle replace replaces replacing replaced "
    "replacement supersedes instead_of in_place_of",
    "delete": "entfernt entfernen streichen streicht gestrichen entfaellt loeschen remove removes delete deletes",
    "becomes": "wird_zu becomes",
    "until": "bis bis_vor up_to until",
    "with": "samt mitsamt inklusive einschliesslich including",
    "in": "in im ins bei beim innerhalb auf on within inside into to at",
    "of": "von vom of",
    "direct": "direkt gleich unmittelbar right directly immediately just straight",
    "new": "als neu neue neuer neuen neues eigener eigenen eigenes as new own",
    "and": "und sowie and plus",
    "page": "seite regelseite zielseite page",
    "section": "abschnitt abschnitts abschnittes unterabschnitt unterabschnitts kapitel kapitels section subsection "
    "chapter",
    "heading": "ueberschrift heading headline header",
    "paragraph": "absatz absatzes paragraph para",
    "table": "tabelle tabellen table tables",
    "list": "liste aufzaehlung list",
    "example": "beispiel beispiels example",
    "entry": "zeile zeilen punkt eintrag listenpunkt row rows item entry bullet",
    "remark": "hinweis hinweisen note notes",
    "proposal": "vorschlag vorschlags antrag antrags proposal",
    "part": "teil part",
    "times": "mal times",
    "1": "erste ersten erster erstes first",
    "2": "zweite zweiten zweiter zweites second",
    "3": "dritte dritten dritter drittes third",
    "4": "vierte vierten vierter viertes fourth",
    "-1": "letzte letzten letzter letztes last final",
    "add": "aufnehmen eintragen ergaenzen hinzufuegen add added",
    "put": "einfuegen eingefuegt setzen einbauen insert inserted put place placed",
    "task": "verweis verweise querverweis link links verlinken anpassen angleichen erwaehnen pointer pointers "
    "reference cross-reference adjust update mention",
    "keep": "bleibt bleiben behalten stays stay remains remain keep kept",
    "doubt": "oder bzw nicht kein keine ausser ausgenommen ohne nur vielleicht evtl eventuell ggf irgendwo etwa unklar "
    "alternativ falls wenn sonst teilweise mitte satz saetze absaetze abschnitte vorletzten naechsten jedem jeden "
    "wie analog vgl siehe like similar see cf "
    "allen ueberall auch or not no except without only maybe perhaps possibly probably somewhere near around tbd "
    "either if unless otherwise partly middle sentence sentences paragraphs sections next each every all also",
    "filler": "der die das den dem des ein eine einen einem einer sein seine seinem seinen ihr ihre ihrem ihren an am "
    "ans zu zum zur durch fuer wird werden soll sollte kommt kommen gehoert steht ganz ganze ganzen gesamten komplett "
    "kompletten vollstaendig bisherige bisherigen alte alten bestehende bestehenden dort bitte text texts regel "
    "regeltext nr the a its it this that for by is be should goes go belongs very whole entire entirely completely "
    "old current existing there please rule titled called named starting beginning_with starting_with starts_with",
}

MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
RELATIONS = ("after", "before", "under", "between", "start", "end", "replace", "delete", "becomes", "until", "with")
KINDS = ("section", "heading", "paragraph", "table", "list", "example", "entry", "remark")
ORDINALS = ("1", "2", "3", "4", "-1")
