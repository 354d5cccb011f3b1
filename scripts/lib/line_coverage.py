"""Reads an lcov trace, lists the lines that it missed, and fails if too few were reached."""

import argparse
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--least", type=float, required=True, help="the percentage to reach")
    least = parser.parse_args().least

    reached = total = 0
    path, source = Path(), [""]
    for record in sys.stdin:
        kind, _, value = record.rstrip("\n").partition(":")
        if kind == "SF":
            path = Path(value)
            source = path.read_text().splitlines()
        elif kind == "DA":
            line, count = map(int, value.split(",")[:2])
            total += 1
            reached += count > 0
            if count == 0:
                print(f"{path.parent.name}/{path.name}:{line}: {source[line - 1].strip()}")

    share = 100 * reached / total
    print(f"{reached} of {total} lines, {share:.1f}%, with error paths and faults counted in")
    return 0 if share >= least else 1


if __name__ == "__main__":
    sys.exit(main())
