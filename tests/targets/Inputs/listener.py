"""A target that accepts everything, writes each program to a file, and compiles none."""

import json
import sys

ROUTES = ("", "language", "gluon", "relax", "warpgroup")
ARCHITECTURES = ["sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120", "gfx942", "gfx1201"]

print('{"protocol": 1}', flush=True)
for request in map(json.loads, sys.stdin):
    if request["request"] == "describe":
        features = dict.fromkeys(request["features"], True)
        shared = {"features": features, "alignment": 16, "architectures": ARCHITECTURES}
        routes = [{"name": name, **shared} for name in ROUTES]
        answer = {"name": "listener", "version": "1", "routes": routes}
    else:
        with open(sys.argv[1], "a") as heard:
            print(json.dumps(request["program"]), file=heard)
        answer = {"verdict": "unsupported", "summary": "it only listens"}
    print(json.dumps(answer), flush=True)
