"""Reading a built site as a browser would, and serving it on loopback below a sub-path."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

VOID = {"br", "col", "hr", "img", "input", "link", "meta", "wbr"}
AWKWARD = """<b>Jörg</b> & "Co's" {{ 7*7 }} {% raw %}"""


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("document")]

    def handle_starttag(self, tag, attributes):
        element = SubElement(self.open[-1], tag, {key: value or "" for key, value in attributes})
        if tag not in VOID:
            self.open.append(element)

    def handle_endtag(self, tag):
        if tag not in VOID and tag in (names := [element.tag for element in self.open]):
            del self.open[len(names) - 1 - names[::-1].index(tag) :]

    def handle_data(self, data):
        if len(parent := self.open[-1]):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def parse(html):
    parser = _Parser()
    parser.feed(html)
    return parser.open[0]


def classes(element):
    return element.get("class", "").split()


def with_class(element, name):
    return [one for one in element.iter() if name in classes(one)]


def text(element):
    def parts(node):
        if "hidden" not in node.attrib and not {"headerlink", "rw-verdict"} & {*classes(node)}:
            yield node.text or ""
            for child in node:
                yield from parts(child)
                yield child.tail or ""

    return " ".join("".join(parts(element)).split())


@dataclass
class BuiltSite:
    book: Path
    folder: Path
    output: str = ""

    @cached_property
    def pages(self):
        """By URL."""
        files = sorted(self.folder.rglob("*.html"))
        names = (file.relative_to(self.folder).as_posix().removesuffix("index.html") for file in files)
        return {name: parse(file.read_text("utf-8")) for name, file in zip(names, files, strict=True)}

    def article(self, url):
        return self.pages[url].find(".//article")


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder.parent))
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
    finally:
        server.shutdown()
        server.server_close()
