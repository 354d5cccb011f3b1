"""TileLang as a target. Only `adapter` and what it needs to compile import TileLang itself."""
