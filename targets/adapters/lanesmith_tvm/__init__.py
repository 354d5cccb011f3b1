"""Translates programs for Apache TVM, and compiles them with no GPU. See docs/tvm.md."""
