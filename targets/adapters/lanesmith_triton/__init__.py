"""Gives programs to Triton, as TTGIR or as Python, and takes them as far as PTX."""
