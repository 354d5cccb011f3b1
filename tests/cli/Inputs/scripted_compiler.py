"""A compiler that gives no PTX. Its argument names a JSON file that says what it answers.

The file has its `build`, and `answers`: pairs of a verdict and a summary, of which a program's
count of warps picks one.
"""

import json
import sys
from pathlib import Path

print(json.dumps({"protocol": 1}), flush=True)
for line in sys.stdin:
    request, script = json.loads(line), json.loads(Path(sys.argv[1]).read_text())
    if request["request"] == "describe":
        features = {name: group != "construct" for name, group in request["features"].items()}
        answer = {"name": "scripted", "version": "1", "build": script["build"]}
        answer["routes"] = [{"features": features}]
    elif request["request"] == "attachments":
        answer = {"files": script.get("files", [])}
    else:
        answers = script["answers"]
        verdict, summary = answers[request["program"]["warps"].bit_length() % len(answers)]
        answer = {"verdict": verdict, "summary": summary}
    print(json.dumps(answer), flush=True)
