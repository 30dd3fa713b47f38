"""Wiki pages as people really type them, slips included, drawn from a seeded random source."""

WORDS = "Angriff Rüstung Größe Würfel Probe der die und für über 1W6 +2 −1 12 50% z.B. (Stufe II) a/b * _ & > # ! ~ 5'"
SIGNS = """-> <- => -- --- ... << >> (c) 3x4 10×2 :-) ;-) 8-) :!: :?: FIXME LOL HTML FAQ GB "Zitat" "zwei\tWörter"
    5" „so" "...und" "Ende..." ~~NOTOC~~ <Name> [1] [x](y) `a` &amp; &nbsp; \u00a0 {a} \\ C:\\Pfad 1. - + ! $a_b$
    a_b_c a*b"""
TARGETS = """kampf|Große Waffen|:magie|regeln:kampf|regeln:|..:start|.unter:seite|~kind|fehlt:|kampf#Größe & Co|#Dauer|
    kampf?do=edit|?do=index|Hieb/Stich|Zauber (Feuer)|start|:|index|wp>Würfel|wpde>Burg (Bau)|https://example.org/a_b?x=1&y=2|
    http://example.org/a b|wer@example.org|mailto:wer@example.org|\\\\server\\ablage|ftp://example.org/| kampf |v1.2|
    kampf#|regeln:kampf#1. Runde|file:///c:/a.txt|regeln;kampf|#A . B|tel>0123"""
BARE = "https://example.org/a_b http://example.org/x?y=1&z=[2] www.example.org <wer@example.org> \\\\server\\ablage"
FILES = """karte.png :karte.png bilder:Größe.JPG ..:plan.svg bogen.pdf :dateien:Bogen_2.pdf#page=2 film.mp4 a.zip
    https://example.org/bild.png https://example.org/bild.php?id=1 https://example.org/a.pdf seite.html"""
OPTIONS = "?200 ?200x50 ?0x50 ?nolink ?direct&400 ?linkonly ?nocache ?200&nolink ?direct ?nolink&100| ?100px ?"
CALLS = "{{page>kampf}} {{tag>a\tb}} {{gallery>:bilder?4x4}} ~~DISCUSSION~~ {{indexmenu>.#1|js}} <wrap/> {{NEWPAGE}}"
STYLES = [("**", "**")] * 4 + [("//", "//")] * 3 + [("__", "__"), ("''", "''"), ("''", "''")]
STYLES += [("<sub>", "</sub>"), ("<sup>", "</sup>"), ("<del>", "</del>"), ("((", "))"), ("%%", "%%")]
STYLES += [("<nowiki>", "</nowiki>"), ("<color #f00>", "</color>"), ("<wrap em>", "</wrap>")]
SLIPS = "** // __ '' (( )) [[ ]] {{ }} %% | ^ ::: == \\\\ <code> </code> <del> *** ---- > \t \n <html>x</html>"


class Author:
    """`sloppiness` is the chance of a slip wherever one can happen."""

    def __init__(self, rng, sloppiness):
        self.rng, self.sloppiness = rng, sloppiness

    def pick(self, options, separator=" "):
        return self.rng.choice(
            [one.strip("\n") for one in options.replace("\n    ", separator).split(separator) if one]
        )

    def often(self, chance):
        return self.rng.random() < chance

    def slips(self):
        return self.often(self.sloppiness)

    def some(self, make, most, joiner):
        return joiner.join(make() for _ in range(self.rng.randint(1, most)))

    def page(self):
        gaps = ["\n\n"] * 8 + ["\n", "\n", "\n\n\n", " \n\n", "\n \n", "\n\\\\\n", "\n\\\\ \n\n"]
        blocks = (self.block() + ("\n  \n" if self.slips() else self.rng.choice(gaps)) for _ in range(5))
        return "".join(blocks)

    def block(self):
        makers = [self.paragraph] * 4 + [self.heading, self.items, self.table] * 2 + [self.quote, self.code, self.box]
        return self.rng.choice([*makers, lambda: "----"])()

    def paragraph(self):
        return self.some(self.line, 3, self.rng.choice(["\n", "\\\\\n", " \\\\ \n", "\\\\ ", " \n"]))

    def line(self, depth=0):
        parts = (self.phrase(depth) + ("" if self.often(0.1) else " ") for _ in range(self.rng.randint(1, 4 - depth)))
        return "".join(parts).strip(" ")

    def phrase(self, depth):
        if self.slips():
            return self.pick(SLIPS)
        kind = self.rng.random()
        if kind < 0.5 or (kind > 0.8 and depth > 1):
            return self.pick(WORDS) + self.rng.choice(["", "", "", "", ".", ",", ":"])
        if kind < 0.65:
            return self.pick(SIGNS).replace("\t", " ")
        if kind < 0.8:
            return self.rng.choice(
                [self.link, self.link, self.image, lambda: self.pick(f"{BARE} {CALLS}").replace("\t", " ") + " "]
            )()
        opener, closer = self.rng.choice(STYLES)
        inside = self.line(depth + 1)
        if opener in inside and not self.slips():
            return inside
        return opener + " " * self.often(0.1) + inside + " " * self.often(0.1) + closer

    def link(self):
        label = self.rng.choice(
            ["", "", "|", "|Kampf", "| die Größe ", "|**fett**", "|a|b", "|[1]", "|" + self.image()]
        )
        return f"[[{self.pick(TARGETS, '|')}{label}]]"

    def image(self):
        written = self.pick(FILES) + (self.pick(OPTIONS).rstrip("|") if self.often(0.6) else "")
        caption = self.rng.choice(["", "", "|", "|Die Karte", "| [a] *b* ", '|"Burg"'])
        return "{{" + " " * self.often(0.3) + written + " " * self.often(0.3) + caption + "}}"

    def heading(self):
        title = self.rng.choice(["Dauer", "Größe & Co", "1. Runde", "A . B", "**fett** [[x]]", "C# -> #", "{x} <b>"])
        marks = "=" * self.rng.randint(2, 7)
        return marks + self.rng.choice([f" {title} ", title]) + ("==" if self.often(0.1) else marks)

    def items(self):
        level, bullet, lines = 2 if self.often(0.15) else 1, self.rng.choice("**-"), []
        for _ in range(self.rng.randint(1, 5)):
            indent = "\t" * level if self.often(0.05) else "  " * level + " " * self.often(0.1)
            text = self.rng.choice([self.line] * 12 + [str, lambda: f"{self.line()} {self.tagged_code()}"])()
            lines.append(indent + bullet + " " * self.often(0.9) + text)
            level = max(1, level + self.rng.choice([0, 0, 0, 1, 1, -1, -1, 2]))
            bullet = self.rng.choice("*-") if self.often(0.1) else bullet
        return "\n".join(lines)

    def table(self):
        width, row_headers, head = self.rng.randint(1, 4), self.often(0.3), self.rng.choice([0, 1, 1, 1, 2])
        rows = []
        for number in range(self.rng.randint(1, 5)):
            usual = "^" if number < head or self.often(0.05) else "|"
            row = ""
            for column in range(max(1, width + self.rng.choice([0] * 8 + [-1, 1]))):
                delimiter = "^" if row_headers and not column else self.rng.choice(usual * 20 + "|^")
                row += delimiter + self.cell(number, column)
            rows.append(row + (" Rest" if self.slips() else self.rng.choice(usual * 4 + "|")) + " " * self.often(0.1))
        return "\n".join(rows)

    def cell(self, row, column):
        if column and self.often(0.07):
            return ""
        text = ":::" if row and self.often(0.06) else " " if self.often(0.1) else self.line(1)
        text += "\\\\ " + self.line(1) if self.often(0.1) and text != ":::" else ""
        return self.rng.choice(["", " ", " ", " ", "  "]) + text + self.rng.choice(["", " ", " ", "  ", "    "])

    def quote(self):
        return self.some(lambda: self.rng.choice(["> ", "> ", ">", ">> "]) + self.line() * self.often(0.85), 4, "\n")

    def code(self):
        return self.tagged_code() if self.often(0.6) else self.some(lambda: "  x " + self.line(), 3, "\n")

    def tagged_code(self):
        tag = self.rng.choice(["code", "file"])
        head = self.rng.choice(["", "", " python", " - bogen.txt", " php a.php", ' c [enable_line_numbers="true"]'])
        body = self.rng.choice(["x = 1", "\nif a:\n\tb **c**\n\n  d \n", "\n```\n", "\n\n* a\n\n", " ä "])
        return f"<{tag}{head}>{body}</{tag}>"

    def box(self):
        gap = self.rng.choice(["\n", "\n", "\n\n"])
        return f"<WRAP center round tip 60%>{gap}{self.block()}{gap}</WRAP>"
