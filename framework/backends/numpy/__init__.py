"""The numpy backend: plain, readable array code, one category to a file."""
