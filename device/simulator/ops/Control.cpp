// Branches, calls, and the ends of functions and threads.

#include "device/simulator/machine/Barriers.h"
#include "device/simulator/machine/Scheduler.h"
#include "device/simulator/ops/Decoder.h"
#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/Runtime.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

void stop(Warp &W, LaneMask Lanes, Verdict Kind, const Twine &Summary) {
  W.M->stop(Kind, Summary, {{W.site(), W.Id, Lanes}});
}

/// Checks that `Lanes`, which go one way, are all that run an instruction with `.uni`.
void checkUniform(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (I.Uniform && Lanes != W.Active && !(I.Guarded && W.tainted(I.Guard) & W.Active))
    W.M->Reports.barrierError("the lanes of a warp diverge at an instruction with .uni",
                              {{W.site(), W.Id, Lanes}, {W.site(), W.Id, W.Active & ~Lanes}});
}

void stopUnsupported(Warp &W, const Instruction &I, LaneMask Lanes, const Twine &Reason) {
  stop(W, Lanes, Verdict::Unsupported,
       "line " + Twine(lineNumber(*W.M->Code, I.Position)) + ": " + Reason);
}

/// Calls `Visit(Value, Lanes)` for each value that the lanes have in `Op`.
template <class Visitor>
void forEachValue(Warp &W, Operand Op, LaneMask Lanes, Visitor Visit) {
  if (W.M->requireKnown(W, Op, Lanes, "a branch", Machine::IfUnknown::Stop))
    return;
  Plane Values = W.at(Op)->Value;
  while (Lanes && !W.M->Halted) {
    uint32_t Value = Values[firstLane(Lanes)];
    LaneMask Same = Lanes & lanesWhere([&](unsigned Lane) { return Values[Lane] == Value; });
    Visit(Value, Same);
    Lanes &= ~Same;
  }
}

void branch(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Instruction *Target = &W.Ctx->Fn->Code[I.Immediate];
  checkUniform(W, I, Lanes);
  if (Target <= &I)
    pace(W, Lanes);
  if (Lanes == W.Active && W.Parked.empty() && !W.Yielded) {
    W.Next = Target;
    return;
  }
  W.park(Lanes, Target);
  W.suspend();
}

void branchByTable(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Function &Fn = *W.Ctx->Fn;
  pace(W, Lanes);
  forEachValue(W, I.source(0), Lanes, [&](uint32_t Index, LaneMask Same) {
    if (Index >= Fn.JumpTables[I.Immediate].size())
      return stop(W, Same, Verdict::BadAccess, "an indexed branch goes past the end of its table");
    checkUniform(W, I, Same);
    W.park(Same, &Fn.Code[Fn.JumpTables[I.Immediate][Index]]);
  });
  W.suspend();
}

void copySpans(Warp &W, const Context &To, ArrayRef<FrameSpan> ToSpans, const Context &From,
               ArrayRef<FrameSpan> FromSpans, LaneMask Lanes) {
  for (auto [Destination, Source] : zip_first(ToSpans, FromSpans))
    for (uint32_t Word = 0; Word < Destination.Words; ++Word)
      W.Stack[To.FrameBase + Destination.Slot + Word].pass(
          W.Stack[From.FrameBase + Source.Slot + Word], Lanes);
}

bool haveSameSizes(ArrayRef<FrameSpan> A, ArrayRef<FrameSpan> B) {
  return equal(A, B, [](FrameSpan X, FrameSpan Y) { return X.Words == Y.Words; });
}

void enter(Warp &W, const Instruction &I, const Function &Callee, LaneMask Lanes) {
  const CallSite &Site = W.Ctx->Fn->Calls[I.Immediate];
  if (Callee.Code.empty() && callRuntime(W, Site, Callee.Name, Lanes))
    return;
  if (Callee.Code.empty() || Callee.IsKernel)
    return stopUnsupported(W, I, Lanes, "`call`: the module has no function " + Callee.Name);
  if (!haveSameSizes(Site.Arguments, Callee.Parameters) ||
      (!Site.Results.empty() && !haveSameSizes(Site.Results, Callee.Results)))
    return stopUnsupported(W, I, Lanes, "`call`: the operands do not fit " + Callee.Name);
  const Context *Inner = W.M->Calls.enter(*W.Ctx, I, Callee);
  if (!Inner)
    return stopUnsupported(W, I, Lanes, "`call`: there are too many chains of calls to follow");
  if (!prepareFrame(W, *Inner, Lanes))
    return;
  copySpans(W, *Inner, Callee.Parameters, *W.Ctx, Site.Arguments, Lanes);
  W.Parked.push_back({Lanes, Callee.Code.data(), Inner});
  W.Active &= ~Lanes;
}

void call(Warp &W, const Instruction &I, LaneMask Lanes) {
  const std::deque<Function> &Functions = W.M->Code->Functions;
  checkUniform(W, I, Lanes);
  pace(W, Lanes);
  if (std::optional<uint32_t> Callee = W.Ctx->Fn->Calls[I.Immediate].Callee)
    enter(W, I, Functions[*Callee], Lanes);
  else
    forEachValue(W, I.source(0), Lanes, [&](uint32_t Pointer, LaneMask Same) {
      if (uint32_t Index = Pointer - address::FunctionBase; Index < Functions.size())
        enter(W, I, Functions[Index], Same);
      else
        stop(W, Same, Verdict::BadAccess, "a call goes through a pointer to no function");
    });
  W.suspend();
}

void exitThreads(Warp &W, const Instruction &, LaneMask Lanes) { exitLanes(W, Lanes); }

void leave(Warp &W, const Instruction &I, LaneMask Lanes) {
  checkUniform(W, I, Lanes);
  const Context &Inner = *W.Ctx;
  if (!Inner.Caller)
    return exitLanes(W, Lanes);
  const CallSite &Site = Inner.Caller->Fn->Calls[Inner.Call->Immediate];
  copySpans(W, *Inner.Caller, Site.Results, Inner, Inner.Fn->Results, Lanes);
  W.Parked.push_back({Lanes, Inner.Call + 1, Inner.Caller});
  W.Active &= ~Lanes;
}

void decodeBranch(Decoder &D) {
  D.I.Uniform = D.take("uni");
  D.referTo(D.Lex.expect(TokenKind::Word, "a label"), /*IsJumpTable=*/false);
  D.I.Run = branch;
  D.I.Flow = Control::Branch;
}

void decodeBranchByTable(Decoder &D) {
  D.require(D.take("idx"));
  D.I.Uniform = D.take("uni");
  D.source(Type::U32);
  D.separate();
  D.referTo(D.Lex.expect(TokenKind::Word, "a list of targets"), /*IsJumpTable=*/true);
  D.I.Run = branchByTable;
  D.I.Flow = Control::BranchByTable;
}

/// A register or a constant goes through a word of the frame, so that calls only copy spans.
FrameSpan parseCallOperand(Decoder &D, bool IsResult, uint32_t FormalWords) {
  std::optional<Symbol> S = D.Parent.Symbols.find(D.Lex.peek().Text);
  if (S && S->Is == Symbol::Kind::FrameVariable) {
    D.Lex.take();
    return {S->Index, S->Count};
  }
  Type T = S && S->Is == Symbol::Kind::Register ? S->Ty : FormalWords == 2 ? Type::B64 : Type::B32;
  FrameSpan Span = D.Builder.allocate(bytesOf(T), 4, /*Lasting=*/false);
  Operand Passed{Span.Slot, Bank::Frame, static_cast<uint8_t>(bytesOf(T))};
  if (IsResult)
    D.after(makeMove(D, D.parseResult(T, Decoder::Exact), Passed));
  else
    D.before(makeMove(D, Passed, D.parseSource(T, Decoder::Exact)));
  return Span;
}

void parseCallOperands(Decoder &D, SmallVectorImpl<FrameSpan> &Spans, bool AreResults,
                       ArrayRef<FrameSpan> Formals) {
  D.Lex.expect('(');
  while (!D.Lex.at(')') && !D.Lex.error()) {
    if (!Spans.empty())
      D.Lex.expect(',');
    uint32_t FormalWords = Spans.size() < Formals.size() ? Formals[Spans.size()].Words : 1;
    Spans.push_back(parseCallOperand(D, AreResults, FormalWords));
  }
  D.Lex.expect(')');
}

void decodeCall(Decoder &D) {
  D.I.Uniform = D.take("uni");
  Lexer &Lex = D.Lex;
  CallSite Site;
  D.Builder.openScope();
  if (Lex.at('(')) {
    parseCallOperands(D, Site.Results, /*AreResults=*/true, {});
    Lex.expect(',');
  }
  ArrayRef<FrameSpan> Formals;
  if (std::optional<Symbol> S = D.Parent.Symbols.find(Lex.peek().Text);
      S && S->Is == Symbol::Kind::Function) {
    Site.Callee = S->Index;
    Formals = D.Parent.M.Functions[S->Index].Parameters;
    D.Builder.F.References.push_back({.IsFunction = true, .Index = S->Index});
    Lex.take();
  } else {
    D.addSource(D.parseSource(Type::B64, Decoder::Exact));
  }
  bool HasMore = Lex.consume(',');
  if (HasMore && Lex.at('(')) {
    parseCallOperands(D, Site.Arguments, /*AreResults=*/false, Formals);
    HasMore = Lex.consume(',');
  }
  if (HasMore)
    Lex.expect(TokenKind::Word, "a prototype");
  D.Builder.closeScope();
  D.I.Immediate = D.Builder.F.Calls.size();
  D.Builder.F.Calls.push_back(std::move(Site));
  D.I.Run = call;
  D.I.Flow = Control::Call;
}

void decodeReturn(Decoder &D) {
  D.I.Uniform = D.take("uni");
  D.I.Run = leave;
  D.I.Flow = Control::Return;
}

void decodeExit(Decoder &D) {
  D.I.Run = exitThreads;
  D.I.Flow = Control::Exit;
}

void trap(Warp &W, const Instruction &, LaneMask Lanes) {
  stop(W, Lanes, Verdict::DeviceFault, "a thread runs `trap`");
}

void ignore(Decoder &D) { D.ignoreInstruction(); }

constexpr Opcode Opcodes[] = {
    {"bra", decodeBranch},
    {"brx", decodeBranchByTable},
    {"call", decodeCall},
    {"ret", decodeReturn},
    {"exit", decodeExit},
    {"trap", [](Decoder &D) { D.I.Run = trap; }},
    // These change only how fast a kernel runs, given that kernels do not overlap here.
    {"nanosleep", ignore},
    {"prefetch", ignore},
    {"prefetchu", ignore},
    {"applypriority", ignore},
    {"pmevent", ignore},
    {"setmaxnreg", ignore},
    {"griddepcontrol", ignore},
};

/// Marks the frame as unwritten, from the first operand up to the second.
[[gnu::always_inline]] inline void forget(Warp &W, const Instruction &I, LaneMask Lanes) {
  Register *First = W.at(I.Operands[0]), *End = W.at(I.Operands[1]);
  for (Register *Word = First; Word != End; ++Word)
    Word->setUnwritten(Origins::ofStorage(I.Immediate), Lanes);
}

} // namespace

ArrayRef<Opcode> controlOpcodes() { return Opcodes; }

Instruction makeReturn() { return {.Run = leave, .Counted = false, .Flow = Control::Return}; }

Instruction makeUnsupported(uint32_t Objection) {
  Handler Run = [](Warp &W, const Instruction &I, LaneMask Lanes) {
    stopUnsupported(W, I, Lanes, W.M->Code->Objections[I.Immediate]);
  };
  return {.Run = Run, .Immediate = Objection};
}

Instruction makeForget(const ModuleBuilder &Parent, const UnwrittenSpan &Fresh) {
  Operand First{Fresh.Span.Slot, Bank::Frame}, End{First.Slot + Fresh.Span.Words, Bank::Frame};
  Instruction I = makeInstruction(Parent.vectorized<forget>(), {}, {First, End});
  I.Counted = false;
  I.Immediate = Fresh.Name;
  return I;
}

} // namespace lanesmith::sim
