"""Shows each example of a book as a pytest test."""
