"""A compiler that rejects every program. Its argument holds what it says, and its version too."""

import json
import sys
from pathlib import Path

message = Path(sys.argv[1]).read_bytes().decode()
print(json.dumps({"protocol": 1}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if request["request"] == "describe":
        features = {name: group != "construct" for name, group in request["features"].items()}
        answer = {"name": "rude", "version": message, "routes": [{"features": features}]}
    elif request["request"] == "attachments":
        answer = {"files": []}
    else:
        answer = {"verdict": "compile-error", "summary": message, "log": f"log: {message}\0\n"}
    print(json.dumps(answer), flush=True)
