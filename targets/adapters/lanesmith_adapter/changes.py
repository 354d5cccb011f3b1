"""Tells what a pass did to a module of MLIR, from its text before and after."""

import re
from collections import Counter

ALIAS = re.compile(r"^(#\w+) = #([\w.]+)(.*)", re.MULTILINE)
VALUE_OR_LABEL = re.compile(r"[%^][\w#.$-]+(?::\d+)?")
NO_DIGITS = dict.fromkeys(b"0123456789")
OP = re.compile(r'(?:(?:%\S* |, ?)* ?= )?"?([a-z]\w*\.[\w.]+)')
ATTRIBUTE = re.compile(r"#[\w.]+")
VERSION = re.compile(r"\bversion(?:Major)? = (\d+)")


class Ops:
    """The lines of a module, without the names that a printer chooses."""

    def __init__(self, text: str) -> None:
        self._aliases: dict[str, tuple[str, str]] = {
            name: (kind, rest) for name, kind, rest in ALIAS.findall(text)
        }
        # A lowered module is long, and has no encodings. Taking out every digit is far quicker.
        plain = text.translate(NO_DIGITS) if "llvm.func" in text else VALUE_OR_LABEL.sub("", text)
        lines = Counter(plain.splitlines())
        self._lines = Counter[tuple[str, ...]]()
        self._texts: dict[tuple[str, ...], str] = {}
        for indented, count in lines.items():
            line = indented.strip()
            # An alias may get another number, and a number another meaning.
            meanings = ("".join(self._aliases.get(name, name)) for name in ATTRIBUTE.findall(line))
            key = (ATTRIBUTE.sub("#", line), *meanings) if "#" in line else (line,)
            self._lines[key] += count
            self._texts[key] = line

    def _encoding(self, name: str) -> str:
        kind, rest = self._aliases.get(name, (name[1:], ""))
        return kind + "".join(VERSION.findall(rest))

    def _kinds_beyond(self, other: "Ops") -> set[str]:
        kinds: set[str] = set()
        for line in map(self._texts.__getitem__, self._lines - other._lines):
            if op := OP.match(line):
                types = line.rpartition(" : ")[2]
                encodings = {f"{op[1]} {self._encoding(each)}" for each in ATTRIBUTE.findall(types)}
                kinds |= encodings or {op[1]}
        return kinds

    def touched_since(self, earlier: "Ops") -> set[str]:
        """Each op that was added, removed or changed, with each kind of encoding in its types."""
        return self._kinds_beyond(earlier) | earlier._kinds_beyond(self)
