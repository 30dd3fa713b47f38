"""The checks of proposals, and what a group needs to decide on them: impact, the board and the agenda."""
