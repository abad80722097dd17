"""The Backend trait: what every backend implements, one category of ops to a file."""
