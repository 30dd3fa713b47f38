"""The wiki page that tells co-authors what is wrong, whose edit did it, and what was not taken over."""
