"""The kinds of executable blocks. Each is the module of its name here, and does what `kind.Kind` asks of it."""

KINDS: dict[str, tuple[str, ...]] = {
    "rules": ("regel", "regeln"),
    "table": ("tabelle",),
    "action": (),
    "example": ("beispiel",),
    "scene": (),
    "odds": (),
    "procedure": ("ablauf",),
    "playtest": ("probespiel",),
    "list": ("liste",),
    "units": ("einheiten",),
    "patch": (),
}
"""By label, with the German words that authors type in its place."""
