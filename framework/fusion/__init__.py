"""The Fusion decorator backend. docs/fusion.md says what it fuses, and when."""
