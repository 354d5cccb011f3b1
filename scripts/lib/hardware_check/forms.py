"""The forms of the PTX instructions that compute a value and that the simulator runs."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .values import TYPES, Type


@dataclass(frozen=True)
class Form:
    opcode: str
    # It reads %a0, %a1 and so on, and writes %d0 and perhaps %d1. %global and %shared are the
    # addresses of 16 bytes of the thread's own.
    code: str
    results: tuple[Type, ...]
    operands: tuple[Type, ...]
    # The least compute capability, or the one target that has it, and the least PTX version.
    needs: int | str
    version: float

    @property
    def is_approximate(self) -> bool:
        return bool({"approx", "full"} & set(self.opcode.split(".")))

    def is_defined_on(self, operands: tuple[int, ...]) -> bool:
        return not (re.fullmatch(r"(div|rem)\.[us]\d+", self.opcode) and operands[1] == 0)

    def runs_on(self, target: str) -> bool:
        if isinstance(self.needs, str):
            return target == self.needs
        return int(target.strip("sm_af")) >= self.needs


def spell_out(pattern: str) -> Iterator[str]:
    """`add{.sat,}.{u32,s32}` stands for four opcodes."""
    pieces = [piece.split(",") for piece in re.split("[{}]", pattern)]
    return map("".join, itertools.product(*pieces))


def forms(
    pattern: str, signature: str, code: str = "", needs: int | str = 80, version: float = 8.0
) -> Iterator[Form]:
    """The signature is `RESULT... = OPERAND...`. In it, T is the opcode's last type, D the one
    before and W the wide one of T. In the code, OP is the opcode and BITS the width of T."""
    for opcode in spell_out(pattern):
        *_, before, last = ["", *opcode.split(" ")[0].split(".")]
        bits = TYPES[last].bits if last in TYPES else 0
        names = {"T": last, "D": before, "W": f"{last[0]}{2 * bits}"}
        results, operands = (
            tuple(TYPES[names.get(name, name)] for name in side.split())
            for side in signature.split("=")
        )
        sources = ", ".join(f"%a{index}" for index in range(len(operands)))
        destinations = "|".join(f"%d{index}" for index in range(len(results)))
        text = code or f"OP {destinations}, {sources};"
        text = text.replace("OP", opcode.split(" ")[0]).replace("BITS", str(bits))
        # What follows a space tells apart the forms of one opcode, and is an immediate operand.
        text = text.replace("IMMEDIATE", opcode.partition(" ")[2])
        yield Form(opcode, text, results, operands, needs, version)


UNARY, BINARY, TERNARY = "T = T", "T = T T", "T = T T T"
INTEGERS, WORDS = "{u16,u32,u64,s16,s32,s64}", "{u32,s32,u64,s64}"
BITS, ROUNDING = "{b16,b32,b64}", "{rn,rz,rm,rp}"
HALVES, BRAINS = "{f16,f16x2}", "{bf16,bf16x2}"


def integer() -> Iterator[Iterator[Form]]:
    yield forms("{add,sub,min,max,div,rem,mul.lo,mul.hi}." + INTEGERS, BINARY)
    yield forms("{add.sat,sub.sat}.s32", BINARY)
    yield forms("{add,min,max}.{u16x2,s16x2}", BINARY, needs=90)
    yield forms("{min,max}.relu.{s32,s16x2}", BINARY, needs=90)
    yield forms("{mad.lo,mad.hi,sad}." + INTEGERS, TERNARY)
    yield forms("mul.wide.{u16,u32,s16,s32}", "W = T T")
    yield forms("mad.wide.{u16,u32,s16,s32}", "W = T T W")
    yield forms("mul24.{lo,hi}.{u32,s32}", BINARY)
    yield forms("mad24.{lo,hi}.{u32,s32}", TERNARY)
    yield forms("{mad,mad24}.hi.sat.s32", TERNARY)
    yield forms("{abs,neg}.{s16,s32,s64}", UNARY)
    yield forms("{dp4a,dp2a.lo,dp2a.hi}.{u32,s32}.{u32,s32}", TERNARY)
    carry_in, carry_out = "add.cc.u32 %spare, %a0, -1; ", " addc.u32 %d1, 0, 0;"
    borrow_in, borrow_out = "sub.cc.u32 %spare, 0, %a0; ", " subc.u32 %d1, 0, 0;"
    two, three = "OP %d0, %a1, %a2;", "OP %d0, %a1, %a2, %a3;"
    chained = "T u32 = lane T T"
    yield forms("{add.cc,addc,addc.cc}." + WORDS, chained, carry_in + two + carry_out)
    yield forms("{sub.cc,subc,subc.cc}." + WORDS, chained, borrow_in + two + borrow_out)
    for pattern in ("mad.{lo,hi}.cc.", "madc.{lo,hi}{.cc,}."):
        yield forms(pattern + WORDS, chained + " T", carry_in + three + carry_out)


def bitwise() -> Iterator[Iterator[Form]]:
    yield forms("{and,or,xor}.{pred,b16,b32,b64}", BINARY)
    yield forms("not.{pred,b16,b32,b64}", UNARY)
    yield forms("cnot." + BITS, UNARY)
    tables = "{0x00,0x1e,0x80,0x96,0xca,0xe8,0xfe,0xff}"
    yield forms("lop3.b32 " + tables, TERNARY, "OP %d0, %a0, %a1, %a2, IMMEDIATE;")
    with_predicate = "OP %d0|%d1, %a0, %a1, %a2, 0x80, %a3;"
    yield forms("lop3.{and,or}.b32", "T pred = T T T pred", with_predicate, version=8.2)
    for pattern in ("{shl,shr}." + BITS, "shr." + INTEGERS, "szext.{clamp,wrap}.{u32,s32}"):
        yield forms(pattern, "T = T shift")
    yield forms("shf.{l,r}.{clamp,wrap}.b32", "T = T T shift")
    yield forms("bmsk.{clamp,wrap}.b32", "T = shift shift")
    yield forms("bfe." + WORDS, "T = T position position")
    yield forms("bfi.{b32,b64}", "T = T T position position")
    yield forms("bfind{.shiftamt,}." + WORDS, "u32 = T")
    yield forms("{popc,clz}.{b32,b64}", "u32 = T")
    yield forms("brev.{b32,b64}", UNARY)
    yield forms("fns.b32", "T = T lane step")
    yield forms("prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}", "b32 = b32 b32 b32")


def floating() -> Iterator[Iterator[Form]]:
    any_rounding = "{,.rn,.rz,.rm,.rp}"
    for opcode, signature in (
        ("{add,sub,mul}" + any_rounding, BINARY),
        ("fma." + ROUNDING, TERNARY),
    ):
        yield forms(opcode + "{.ftz,}{.sat,}.f32", signature)
        yield forms(opcode + ".f64", signature)
        yield forms(opcode + "{.ftz,}.f32x2", signature, needs=100, version=8.6)
    yield forms(f"mad.{ROUNDING}." + "{f32,ftz.f32,sat.f32,ftz.sat.f32,f64}", TERNARY)
    yield forms(f"div.{ROUNDING}." + "{f32,ftz.f32,f64}", BINARY)
    yield forms("{rcp,sqrt}." + ROUNDING + ".{f32,ftz.f32,f64}", UNARY)
    yield forms("{abs,neg}{.ftz,}.{f32,f16,f16x2}", UNARY)
    yield forms("{abs,neg}.{f64,bf16,bf16x2}", UNARY)
    for ending in ("{.ftz,}{.NaN,}SIGN.{f32,f16,f16x2}", "{.NaN,}SIGN." + BRAINS):
        yield forms("{min,max}" + ending.replace("SIGN", ""), BINARY)
        yield forms("{min,max}" + ending.replace("SIGN", ".xorsign.abs"), BINARY, needs=86)
    yield forms("{min,max}.f64", BINARY)
    yield forms("{min,max}{.ftz,}{.NaN,}{.abs,}.f32 of three", TERNARY, needs=100, version=8.8)
    yield forms("copysign.{f32,f64}", BINARY)
    yield forms("testp.{finite,infinite,number,notanumber,normal,subnormal}.{f32,f64}", "pred = T")
    yield forms("{add,sub,mul}{.rn,}{.ftz,}{.sat,}." + HALVES, BINARY)
    yield forms("{add,sub,mul}{.rn,}." + BRAINS, BINARY, needs=90)
    yield forms("fma.rn{.ftz,}{.sat,.relu,}." + HALVES, TERNARY)
    yield forms("fma.rn{.relu,}." + BRAINS, TERNARY)
    mixed = "{.sat,}.f32.{f16,bf16}"
    yield forms("{add,sub}" + any_rounding + mixed, "f32 = T f32", needs=100, version=8.6)
    yield forms("fma." + ROUNDING + mixed, "f32 = T T f32", needs=100, version=8.6)


def approximate() -> Iterator[Iterator[Form]]:
    yield forms("div.{approx,full}{.ftz,}.f32", BINARY)
    yield forms("{rcp,sqrt,rsqrt,sin,cos,lg2,ex2}.approx{.ftz,}.f32", UNARY)
    yield forms("{rcp.approx.ftz,rsqrt.approx,rsqrt.approx.ftz}.f64", UNARY)
    yield forms("tanh.approx.f32", UNARY)
    yield forms("{tanh,ex2}.approx." + HALVES, UNARY)
    yield forms("{tanh.approx,ex2.approx.ftz}." + BRAINS, UNARY, needs=90)


def comparison() -> Iterator[Iterator[Form]]:
    ordered = "eq,ne,lt,le,gt,ge"
    of_floats = "{" + ordered + ",equ,neu,ltu,leu,gtu,geu,num,nan}"
    # The comparisons of each type, whether it has .ftz, what `set` gives for it, and where.
    families = (
        ("{eq,ne}", "", BITS, "{u32,s32,f32,f16}", 80),
        ("{" + ordered + "}", "", INTEGERS, "{u32,s32,f32,f16}", 80),
        ("{lo,ls,hi,hs}", "", "{u16,u32,u64}", "{u32,s32,f32}", 80),
        (of_floats, "{.ftz,}", "f32", "{u32,s32,f32,f16}", 80),
        (of_floats, "", "f64", "{u32,s32,f32,f16}", 80),
        (of_floats, "{.ftz,}", "f16", "{u16,s16,u32,s32,f16}", 80),
        (of_floats, "{.ftz,}", "f16x2", "{u32,s32,f16x2}", 80),
        (of_floats, "", "bf16", "{u16,s16,u32,s32}", 90),
        (of_floats, "", "bf16x2", "{u32,s32,bf16x2}", 90),
    )
    for tests, flush, types, results, needs in families:
        predicates = "pred" if types in ("f16", "bf16") else "pred pred"
        yield forms(f"setp.{tests}{flush}.{types}", predicates + " = T T", needs=needs)
        yield forms(f"set.{tests}{flush}.{results}.{types}", "D = T T", needs=needs)
        # Combining with a predicate does not hang on the comparison, so one stands for all.
        combined = next(spell_out(tests)) + ".{and,or,xor}"
        yield forms(f"setp.{combined}.{types}", predicates + " = T T pred", needs=needs)
        yield forms(f"set.{combined}.u32.{types}", "D = T T pred", "OP %d0, %a0, %a1, !%a2;", needs)
    yield forms(f"set.{of_floats}.bf16." + "{f16,f32,f64}", "D = T T", needs=90)
    selected = "{b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64}"
    yield forms("selp." + selected, "T = T T pred")
    yield forms(f"slct.{selected}." + "{s32,f32}", "D = D D T")
    yield forms(f"slct.ftz.{selected}.f32", "D = D D T")


def _plain_conversions() -> Iterator[Iterator[Form]]:
    integers = list(spell_out("{u,s}{8,16,32,64}"))
    floats = ["f16", "bf16", "f32", "f64"]
    for to, source in itertools.product(integers + floats, repeat=2):
        narrows = TYPES[to].bits < TYPES[source].bits
        if to in integers and source in integers:
            rounding = ""
            may_saturate = narrows or (
                to[0] != source[0] and (to[0] == "u" or TYPES[to].bits == TYPES[source].bits)
            )
        else:
            may_saturate = "bf16" not in (to, source)
            if to in integers or to == source:
                rounding = "{.rni,.rzi,.rmi,.rpi" + (",}" if to == source else "}")
            else:
                rounding = "." + ROUNDING if source in integers or narrows else ""
        flush = "{.ftz,}" if "f32" in (to, source) else ""
        if "bf16" in (to, source) and 8 in (TYPES[to].bits, TYPES[source].bits):
            continue
        pattern = f"cvt{rounding}{flush}{'{.sat,}' if may_saturate else ''}.{to}.{source}"
        yield forms(pattern, "D = T", needs=90 if "bf16" in (to, source) else 80)


def conversion() -> Iterator[Iterator[Form]]:
    yield from _plain_conversions()
    for limit, version in (("", 8.0), (".satfinite", 8.1)):
        head = "cvt.{rn,rz}{.relu,}" + limit
        yield forms(head + ".{f16,bf16}.f32", "D = T", version=version)
        yield forms(head + ".{f16x2,bf16x2}.f32", "D = T T", version=version)
        yield forms(f"cvt.rna{limit}.tf32.f32", "D = T", version=version)
    yield forms("cvt.{rn,rz}{.relu,}.tf32.f32", "D = T", needs=90)
    yield forms("cvt.{rn,rz}.satfinite{.relu,}.tf32.f32", "D = T", needs=100, version=8.6)
    to_bytes = "cvt.rn.satfinite{.relu,}.{e4m3x2,e5m2x2}"
    yield forms(to_bytes + ".f32", "D = T T", needs=89, version=8.1)
    yield forms(to_bytes + ".f16x2", "D = T", needs=89, version=8.1)
    yield forms("cvt.rn{.relu,}.f16x2.{e4m3x2,e5m2x2}", "D = T", needs=89, version=8.1)
    blackwell: dict[str, Any] = {"needs": "sm_100a", "version": 8.6}
    yield forms("cvt.rn.satfinite{.relu,}.{e2m3x2,e3m2x2}.f32", "D = T T", **blackwell)
    yield forms("cvt.{rz,rp}{.satfinite,}.ue8m0x2.f32", "D = T T", **blackwell)
    yield forms("cvt.rn.bf16x2.ue8m0x2", "D = T", **blackwell)
    # The two bits above each element of six must be zero.
    widen = "and.b16 %a0, %a0, 0x3F3F; OP %d0, %a0;"
    yield forms("cvt.rn{.relu,}.f16x2.{e2m3x2,e3m2x2}", "D = T", widen, **blackwell)
    narrow = ".reg .b8 %pair; OP %pair, %a0, %a1; cvt.u32.u8 %d0, %pair;"
    yield forms("cvt.rn.satfinite{.relu,}.e2m1x2.f32", "b32 = T T", narrow, **blackwell)
    widen = ".reg .b8 %pair; cvt.u8.u32 %pair, %a0; OP %d0, %pair;"
    yield forms("cvt.rn{.relu,}.f16x2.e2m1x2", "D = b32", widen, **blackwell)
    yield forms("cvt.pack.sat.{u16,s16}.s32", "b32 = T T")
    yield forms("cvt.pack.sat.{u2,s2,u4,s4,u8,s8}.s32.b32", "T = s32 s32 T")


def memory() -> Iterator[Iterator[Form]]:
    yield forms("mov.b32 packing", "T = b16 b16", "OP %d0, {%a0, %a1};")
    yield forms("mov.b64 packing", "T = b32 b32", "OP %d0, {%a0, %a1};")
    yield forms("mov.b32 unpacking", "b16 b16 = T", "OP {%d0, %d1}, %a0;")
    yield forms("mov.b64 unpacking", "b32 b32 = T", "OP {%d0, %d1}, %a0;")
    updates = (
        ("{and,or,xor}.{b32,b64}", 80),
        ("add.{u32,s32,u64,f32,f64}", 80),
        ("{inc,dec}.u32", 80),
        ("{min,max}." + WORDS, 80),
        ("add.noftz." + HALVES, 80),
        ("add.noftz." + BRAINS, 90),
    )
    for space in ("global", "shared"):
        at = f"[%{space}]"
        store, load = f"st.{space}.bBITS {at}, %a0; ", f" ld.{space}.bBITS %d0, {at};"
        widened = f"st.{space}.b64 {at}, %a0; OP %d0, {at};"
        yield forms(f"ld.{space}." + "{u,s}{8,16,32}", "b64 = b64", widened)
        atomic = f"{store}OP %d1, {at}, %a1;{load}"
        for update, needs in updates:
            yield forms(f"atom.{space}.{update}", "T T = T T", atomic, needs)
            yield forms(f"red.{space}.{update}", BINARY, f"{store}OP {at}, %a1;{load}", needs)
        yield forms(f"atom.{space}.exch." + "{b32,b64}", "T T = T T", atomic)
        yield forms(f"atom.{space}.cas.{BITS}", "T T = T T T", atomic.replace("%a1", "%a1, %a2"))


def collective() -> Iterator[Iterator[Form]]:
    # The immediate packs the mask of a segment and the lane to clamp to.
    shuffle = "OP %d0|%d1, %a0, %a1, IMMEDIATE, -1;"
    segments = "{0,0x0f,0x1f,0x1000,0x101f,0x1c00,0x1c1f}"
    yield forms("shfl.sync.{up,down,bfly,idx}.b32 " + segments, "T pred = T shift", shuffle)
    whole_warp = "OP %d0, %a0, -1;"
    yield forms("vote.sync.{all,any,uni}.pred", UNARY, whole_warp)
    yield forms("vote.sync.ballot.b32", "T = pred", whole_warp)
    yield forms("match.any.sync.{b32,b64}", "b32 = T", whole_warp)
    yield forms("match.all.sync.{b32,b64}", "b32 pred = T", "OP %d0|%d1, %a0, -1;")
    yield forms("redux.sync.{add,min,max}.{u32,s32}", UNARY, whole_warp)
    yield forms("redux.sync.{and,or,xor}.b32", UNARY, whole_warp)
    yield forms("redux.sync.{min,max}{.abs,}{.NaN,}.f32", UNARY, whole_warp, "sm_100a", 8.6)
    yield forms("{bar,barrier}.red.popc.u32", "T = pred", "OP %d0, 0, %a0;")
    yield forms("{bar,barrier}.red.{and,or}.pred", UNARY, "OP %d0, 0, %a0;")
    yield forms("movmatrix.sync.aligned.m8n8.trans.b16", "b32 = b32")
    own_row = "st.shared.v2.b64 [%shared], {%a0, %a1}; bar.warp.sync -1; "
    fold = " xor.b32 %d0, %d0, %spare; add.u32 %d1, %d1, %spare2;"
    for count, registers, after in (
        ("x1", "{%d0}", " mov.b32 %d1, 0;"),
        ("x2", "{%d0, %d1}", ""),
        ("x4", "{%d0, %d1, %spare, %spare2}", fold),
    ):
        shape = f".sync.aligned.m8n8.{count}" + "{.trans,}.shared.b16"
        yield forms(
            "ldmatrix" + shape, "b32 b32 = b64 b64", f"{own_row}OP {registers}, [%shared];{after}"
        )
        sources = {"x1": "{%a2}", "x2": "{%a2, %a3}", "x4": "{%a2, %a3, %a3, %a2}"}[count]
        stored = f"OP [%shared], {sources}; bar.warp.sync -1; "
        stored += "ld.shared.v2.b64 {%d0, %d1}, [%shared];"
        yield forms("stmatrix" + shape, "b64 b64 = b64 b64 b32 b32", own_row + stored, needs=90)


def all_forms() -> list[Form]:
    families = (integer, bitwise, floating, approximate, comparison, conversion, memory, collective)
    by_opcode: dict[str, Form] = {}
    # Of two spellings of one form, the later states what it needs more exactly.
    for family in families:
        by_opcode.update((form.opcode, form) for group in family() for form in group)
    return list(by_opcode.values())
