"""A situation played many times with thrown dice, and what was measured."""
