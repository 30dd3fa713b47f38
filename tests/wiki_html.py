"""Views of the XHTML that DokuWiki renders, for comparing it with other XHTML or with what a test expects."""

import re
from html.parser import HTMLParser

_AROUND_BLOCKS = re.compile(r" *(</?(?:p|div|t[hdr]|thead|table|[uo]l|li|blockquote|br|hr|h[1-5])(?: [^>]*)?>) *")
_COUNTERS = re.compile(r" ?sectionedit\d+| leftalign|(?<=codeblock=)\d+|(?<=tok=)\w+|(?<=__)\d+$")


class _Events(HTMLParser):
    def __init__(self, html, describe):
        super().__init__()
        self.describe, self.parts, self.in_pre, self.in_counter = describe, [], False, False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.in_pre |= tag == "pre"
        self.in_counter = attributes.get("class") in ("fn_top", "fn_bot")
        self.parts.append(self.describe(tag, attributes))

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag):
        self.in_pre &= tag != "pre"
        self.in_counter = False
        self.parts.append(self.describe(f"/{tag}", {}))

    def handle_data(self, text):
        if not self.in_counter:
            self.parts.append(text.replace(" ", "·").replace("\n", "⏎") if self.in_pre else text)

    def __str__(self):
        return without_idle_blanks("".join(self.parts))


def without_idle_blanks(text):
    return _AROUND_BLOCKS.sub(r"\1", re.sub(r"[ \t\n]+", " ", text)).strip(" ")


def exact(html):
    """Everything but blanks that no one sees, and the counters that run on from page to page."""

    def describe(tag, attributes):
        return (
            f"<{tag}" + "".join(f" {key}={_COUNTERS.sub('', value or '')}" for key, value in attributes.items()) + ">"
        )

    return str(_Events(html, describe))


def outline(html):
    """Only the elements that an author thinks of, with spans, alignment and targets. Code shows its blanks as ·."""

    def describe(tag, attributes):
        classes = (attributes.get("class") or "").split()
        if tag.lstrip("/") in ("div", "abbr", "span", "thead"):
            return ""
        words = [f"{key}={attributes[key]}" for key in ("colspan", "rowspan", "width", "height") if key in attributes]
        words += [
            word for word in classes if re.fullmatch(r"\w+align|media(left|right|center)|u|wikilink2|smiley", word)
        ]
        if (address := attributes.get("href") or attributes.get("src")) and not address.startswith("#fn"):
            words.insert(0, re.sub(r"^/doku.php\?id=|^/lib/exe/\w+.php\?.*media=", "", address))
        return f"<{' '.join([tag, *words])}>"

    return str(_Events(html, describe))
