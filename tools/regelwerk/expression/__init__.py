"""The formula language: exact arithmetic, dice, and how numbers and formulas are spelt for readers."""
