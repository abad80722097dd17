"""Turns one short spec into a finished op inside `framework`."""
