"""The checked tree as HTML."""
