"""Translates programs for Mosaic GPU, and compiles them with no GPU. See docs/mosaic.md."""
