"""Game mechanisms that have state. A resolver holds no number: it asks the book."""
