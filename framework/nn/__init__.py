"""Layers and the Module that holds their parameters."""
