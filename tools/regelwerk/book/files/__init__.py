"""A book on disk: reading it, the cache, and writing through a journal."""
