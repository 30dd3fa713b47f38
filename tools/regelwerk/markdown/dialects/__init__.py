"""The Markdown of other tools.

Their syntax cuts across CommonMark's: a comment may span blocks, and a wikilink has a pipe in a table cell. So each
piece is masked before parsing, by characters of the same length, and afterwards becomes ordinary nodes.
"""
