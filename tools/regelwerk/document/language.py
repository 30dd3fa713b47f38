"""The words that are read in either language."""

FLAGS = dict.fromkeys(("ja", "wahr", "yes", "true"), True) | dict.fromkeys(("nein", "falsch", "no", "false"), False)
"""In YAML and in cells."""
