"""The backends. The registry finds each by its folder's name."""
