"""Keeps this machine's folders out of what may be pasted into a bug report."""

import functools
import os
import re
import sys
import tempfile

FILE_DIRECTIVE = re.compile(r'\.file\s+\d+\s+"[^"\n]*"')


@functools.cache
def _local_folders() -> re.Pattern[str]:
    """Call it after the compiler is imported: an editable install is not on `sys.path`."""
    folders = {*sys.path, sys.prefix, os.path.expanduser("~")}
    for name, module in list(sys.modules.items()):
        file = None if "." in name else getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith("__init__.py"):
            folders.add(os.path.dirname(os.path.dirname(file)))
    folders.add(temporary := tempfile.gettempdir())
    folders |= {os.path.realpath(each) for each in folders if os.path.isabs(each)}
    patterns = [
        re.escape(each[1:]) + (r"(?:/tmp\w{8})*" if each == temporary else "")
        for each in sorted(folders, key=len, reverse=True)
        if os.path.isabs(each) and each != "/"
    ]
    return re.compile(rf"/(?<![\w./]/)(?:{'|'.join(patterns)})/")


def without_local_paths(text: str) -> str:
    """Cuts a path to its part within a package, a temporary folder or the home folder."""
    return _local_folders().sub("", text)


def ptx_without_local_paths(ptx: str) -> str:
    """A report of a race quotes these names."""
    return FILE_DIRECTIVE.sub(lambda directive: without_local_paths(directive[0]), ptx)
