"""The Fusion decorator backend."""
