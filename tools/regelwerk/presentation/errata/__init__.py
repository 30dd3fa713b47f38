"""What changed between two versions of a book, for its readers.

It compares what they see, with formulas in words and values filled in. So it knows no kind of block, and neither
re-wrapping nor a change of markup counts.
"""
