"""A compiler for one case, whose 32 threads copy the first input to the first output."""

import argparse
import json
import sys
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--suffix", default="", help="of the PTX's target")
parser.add_argument("--version", default="8.7")
parser.add_argument("--skew", type=int, default=0, help="added to the address that it reads")
parser.add_argument("--route", type=json.loads, default={})
parser.add_argument("--describe", type=json.loads, default={})
options = parser.parse_args()

PTX = """.version {version}
.target {arch}{suffix}
.address_size 64
.visible .entry copy(.param .u64 from, .param .u64 to) {{
  .reg .b64 %from, %to;
  .reg .b32 %id, %value;
  ld.param.u64 %from, [from];
  ld.param.u64 %to, [to];
  mov.u32 %id, %tid.x;
  mad.wide.u32 %from, %id, 4, %from;
  mad.wide.u32 %to, %id, 4, %to;
  ld.global.b32 %value, [%from+{skew}];
  st.global.b32 [%to], %value;
  ret;
}}
"""


def answer(request):
    if request["request"] == "describe":
        route = {"features": dict.fromkeys(request["features"], True), **options.route}
        return {"name": "copying", "version": "1", "routes": [route], **options.describe}
    if request["request"] == "attachments":
        return {"files": []}
    program = request["program"]
    ops = program["functions"][0]["body"]["ops"]
    loads, stores = ([op["offset"] for op in ops if op["op"] == name] for name in ("load", "store"))
    Path("offsets.json").write_text(json.dumps(loads + stores))
    arguments = [{"buffer": "input", "offset": loads[0]}, {"buffer": "output", "offset": stores[0]}]
    kernel = {"entry": "copy", "block": [32, 1, 1], "arguments": arguments}
    return {"ptx": PTX.format(arch=program["arch"], **vars(options)), "kernels": [kernel]}


print('{"protocol": 1}', flush=True)
for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
