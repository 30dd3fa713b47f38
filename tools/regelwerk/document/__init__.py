"""The positioned tree, page ids, YAML data and diagnostics: what every other layer speaks."""
