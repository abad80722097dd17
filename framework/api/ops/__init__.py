"""The ops' API functions, one category to a file."""
