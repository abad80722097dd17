"""Each op's gradient rule, one category to a file."""
