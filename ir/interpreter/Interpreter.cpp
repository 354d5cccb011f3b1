#include "ir/interpreter/Interpreter.h"

#include "ir/dialect/Case.h"
#include "ir/dialect/CaseRules.h"
#include "ir/dialect/Ragged.h"
#include "ir/interpreter/Arithmetic.h"
#include "ir/interpreter/Inputs.h"
#include "ir/interpreter/Padding.h"
#include "ir/interpreter/Product.h"
#include "ir/interpreter/Rearrangement.h"
#include "ir/interpreter/Reduction.h"
#include "ir/layout/Total.h"

using namespace mlir;

namespace lanesmith {

/// What an op and each of its operands cost apart from their elements, so that the budget also ends
/// loops of small ops.
static constexpr uint64_t FixedCost = 32;

llvm::Expected<Interpretation> interpret(lane::ProgramOp Program) {
  Interpreter Machine;
  if (llvm::Error Why = Machine.executeKernels(Program))
    return Why;
  Interpretation Seen = Machine.takeInterpretation();
  Program.walk([&](lane::ArrayOp Op) {
    const Arrays &Global = Machine.memory().Global;
    if (TensorRef First = Global.initial(Op)) {
      Seen.Inputs[Op] = std::move(First);
      if (!isa<lane::LoadAtOp>(Op))
        Seen.Outputs.front()[Op] = Global.current(Op);
    }
  });
  // Code that a compiler runs by mistake would hang on a step of zero, and hide what went wrong.
  Program.walk([&](lane::LoadOp Load) {
    if (!Load.getType().getRank() && !Seen.Inputs.contains(Load))
      if (auto Values = llvm::expectedToOptional(materialize(Load.getSource(), Load.getType())))
        Seen.Inputs[Load] = std::make_shared<Tensor>(std::move(*Values));
  });
  for (const auto &[Handover, Sent] : Machine.memory().Mailboxes) {
    Tensor Flags(lane::contentsOf(Handover));
    Seen.Inputs[Handover] = std::make_shared<Tensor>(Flags);
    std::fill_n(Flags.Elements.begin(), Sent.size(), Element{1});
    Seen.Outputs.front()[Handover] = std::make_shared<Tensor>(Flags);
  }
  return Seen;
}

bool fitArrays(lane::ProgramOp Program) {
  Interpreter Machine;
  bool &HasArrays = Machine.memory().Global.Grows;
  Program.walk([&](lane::ArrayOp Op) {
    Op.setLength(1);
    HasArrays = true;
  });
  return !HasArrays || !llvm::errorToBool(Machine.executeKernels(Program));
}

llvm::Error Interpreter::executeKernels(lane::ProgramOp Program) {
  for (func::FuncOp Kernel : Program.getKernels())
    for (unsigned Index : llvm::seq(Program.getNumPrograms())) {
      startKernel(Program, Index);
      if (llvm::Error Why = runBlock(Kernel.front(), {}))
        return Why;
    }
  return llvm::Error::success();
}

bool Interpreter::executeUpTo(Operation *Op) {
  Breakpoint = Op;
  llvm::consumeError(executeKernels(lane::programOf(Op)));
  return !std::exchange(Breakpoint, nullptr);
}

void Interpreter::startKernel(lane::ProgramOp Program, unsigned Index) {
  Running = Index;
  Seen.Outputs.resize(Program.getNumPrograms());
  Arena = Contents.reset(Program, Program.getArena());
  Seen.Markers.emplace_back();
}

llvm::Error Interpreter::execute(Operation *Op) {
  // The program may have changed since the last op.
  Callees.clear();
  Spent = 0;
  // Any other op fails before it writes.
  if (lane::movementOf(Op) != lane::Movement::Control && !isa<lane::ArrayOp>(Op))
    return step(Op);
  Memory Before = Contents;
  llvm::Error Why = step(Op);
  if (Why)
    Contents = std::move(Before);
  return Why;
}

void Interpreter::bind(Value To, Value From) { bindAll(To, From); }

void Interpreter::bindAll(ValueRange To, ValueRange From) {
  // A loop may yield its own arguments in another order.
  auto Copies = llvm::map_to_vector(From, [&](Value V) { return Values.at(V); });
  for (auto [V, Copy] : llvm::zip_equal(To, Copies))
    Values[V] = std::move(Copy);
}

llvm::Error Interpreter::define(Value V, llvm::Expected<Tensor> Computed) {
  if (!Computed)
    return Computed.takeError();
  Values[V] = std::make_shared<const Tensor>(std::move(*Computed));
  return llvm::Error::success();
}

llvm::Error Interpreter::defineNumber(Value Scalar, int64_t Number) {
  Tensor Sole(Scalar.getType());
  Sole.Elements.front().Value = Sole.Type.wrap(Number);
  return define(Scalar, std::move(Sole));
}

llvm::Error Interpreter::defineAll(Operation *Op, llvm::Expected<std::vector<Tensor>> Computed) {
  if (!Computed)
    return Computed.takeError();
  for (auto [V, Result] : llvm::zip_equal(Op->getResults(), *Computed))
    llvm::cantFail(define(V, std::move(Result)));
  return llvm::Error::success();
}

llvm::Error Interpreter::runBlock(Block &Body, ValueRange Results) {
  for (Operation &Op : Body)
    if (llvm::Error Why = step(&Op))
      return Why;
  bindAll(Results, Body.getTerminator()->getOperands());
  return llvm::Error::success();
}

/// What `Op` costs by itself. It is charged before it runs, so no op can outgrow the budget.
static uint64_t costOf(Operation *Op) {
  uint64_t Cost = FixedCost * (1 + Op->getNumOperands());
  for (TypeRange Types : {TypeRange(Op->getOperands()), TypeRange(Op->getResults())})
    for (Type T : Types)
      if (auto Shaped = dyn_cast<RankedTensorType>(T))
        Cost += Shaped.getNumElements();
  if (isa<lane::AllocOp, lane::TemporaryOp>(Op))
    Cost += cast<lane::BufferType>(Op->getResult(0).getType()).getBytes();
  if (auto Array = dyn_cast<lane::ArrayOp>(Op))
    Cost += Array.getLength();
  // A multiplication takes far less than an element of another op.
  if (auto Dot = dyn_cast<lane::DotOp>(Op))
    Cost += Dot.getType().getNumElements() * Dot.getDepth() / 8;
  return Cost;
}

static llvm::Error blame(Operation *Op, llvm::Error Why) {
  if (!Why)
    return Why;
  return undefined(lane::placeOf(Op->getLoc()) + "'" + Op->getName().getStringRef() + "' " +
                   llvm::toString(std::move(Why)));
}

llvm::Error Interpreter::checkRanges(Operation *Op) const {
  auto HasRanges = [&](Value V) {
    return isa<FloatType>(getElementTypeOrSelf(V)) && !isa<lane::BufferType>(V.getType()) &&
           tensor(V).hasRanges();
  };
  if (isa<lane::StoreOp>(Op) || llvm::none_of(Op->getOperands(), HasRanges))
    return llvm::Error::success();
  if (!lane::programOf(Op).getInexact())
    return undefined("uses an inexact sum, which may only go straight to an output unless the "
                     "program is marked 'inexact'");
  if (isa<lane::ScanOp, lane::SortOp, lane::AtomicOp, lane::WriteOp>(Op))
    return undefined("needs exact values");
  return llvm::Error::success();
}

llvm::Error Interpreter::step(Operation *Op) {
  auto Blame = [&](llvm::Error Why) { return blame(Op, std::move(Why)); };
  if (Op == Breakpoint) {
    Breakpoint = nullptr;
    return undefined("is the breakpoint");
  }
  if (BeforeStep)
    BeforeStep(Op);
  Spent += costOf(Op);
  if (Spent > ElementBudget)
    return Blame(
        undefined("is past the interpreter's budget of " + Twine(ElementBudget) + " elements"));
  if (llvm::Error Why = checkRanges(Op))
    return Blame(std::move(Why));

  using enum lane::Movement;
  switch (lane::movementOf(Op)) {
  case Structure:
    return llvm::Error::success();
  case Control:
    return stepControl(Op);
  case Buffer:
  case Access:
    return Blame(stepBuffer(Op));
  case Addressed:
    if (auto Handover = dyn_cast<lane::HandoverOp>(Op))
      return Blame(stepHandover(Handover));
    return Blame(stepArray(cast<lane::ArrayOp>(Op)));
  case Elementwise:
    return Blame(define(Op->getResult(0), evaluateElementwise(Op, operandsOf(Op))));
  case Source:
  case Sink:
  case InThread:
  case Exchange:
  case Marker:
    return Blame(stepTensor(Op));
  }
  llvm_unreachable("unknown movement");
}

SmallVector<const Tensor *> Interpreter::operandsOf(Operation *Op) const {
  return llvm::map_to_vector(Op->getOperands(), [&](Value V) { return &tensor(V); });
}

llvm::Error Interpreter::stepControl(Operation *Op) {
  if (auto Call = dyn_cast<func::CallOp>(Op)) {
    func::FuncOp &Known = Callees[Call.getCalleeAttr()];
    if (!Known)
      Known = lane::programOf(Op).lookupSymbol<func::FuncOp>(Call.getCallee());
    func::FuncOp Callee = Known;
    bindAll(Callee.getArguments(), Call.getOperands());
    return runBlock(Callee.front(), Call.getResults());
  }
  if (auto Branch = dyn_cast<scf::IfOp>(Op)) {
    bool Holds = tensor(Branch.getCondition()).Elements.front().Value;
    Seen.Decisions.push_back(Holds);
    Region &Taken = Holds ? Branch.getThenRegion() : Branch.getElseRegion();
    return Taken.empty() ? llvm::Error::success() : runBlock(Taken.front(), Branch.getResults());
  }
  if (auto Loop = dyn_cast<scf::ForOp>(Op))
    return runLoop(Loop);
  return blame(Op, unknownOp());
}

llvm::Error Interpreter::runLoop(scf::ForOp Loop) {
  const ElementType T(Loop.getStep().getType());
  auto NumberOf = [&](Value V) { return T.asSigned(tensor(V).Elements.front().Value); };
  const int64_t Start = NumberOf(Loop.getLowerBound()), End = NumberOf(Loop.getUpperBound()),
                Step = NumberOf(Loop.getStep());
  if (Step <= 0)
    return blame(Loop, undefined("has a step that is not positive"));
  // A compiler may work out the count of trips, or look several trips ahead.
  constexpr int64_t Largest = 1 << 24;
  if (std::max({std::abs(Start), std::abs(End), Step}) > Largest)
    return blame(Loop, undefined("has a bound or a step beyond 2^24"));
  if (End - Start > Step * lane::MaxTripCount)
    return blame(Loop, undefined("has more than " + Twine(lane::MaxTripCount) + " trips"));

  const bool IsDecided = !lane::constantTripCount(Loop);
  bindAll(Loop.getRegionIterArgs(), Loop.getInitArgs());
  for (int64_t At = Start;; At += Step) {
    if (IsDecided)
      Seen.Decisions.push_back(At < End);
    if (At >= End)
      break;
    llvm::cantFail(defineNumber(Loop.getInductionVar(), At));
    if (llvm::Error Why = runBlock(*Loop.getBody(), Loop.getRegionIterArgs()))
      return Why;
  }
  bindAll(Loop.getResults(), Loop.getRegionIterArgs());
  return llvm::Error::success();
}

llvm::Error Interpreter::stepBuffer(Operation *Op) {
  if (auto Read = dyn_cast<lane::ReadOp>(Op))
    return define(Read, Contents.read(address(Read.getBuffer()), lane::BufferPart(Read)));
  if (auto Write = dyn_cast<lane::WriteOp>(Op)) {
    Contents.write(address(Write.getBuffer()), lane::BufferPart(Write), tensor(Write.getValue()));
    return llvm::Error::success();
  }
  if (lane::movementOf(Op) != lane::Movement::Buffer)
    return unknownOp();
  size_t Bytes = cast<lane::BufferType>(Op->getResult(0).getType()).getBytes();
  Memory::Address Start;
  if (auto Slice = dyn_cast<lane::SliceOp>(Op)) {
    Start = {Arena.Storage, Slice.getOffset()};
  } else if (auto View = dyn_cast<lane::ViewOp>(Op)) {
    Start = address(View.getSource());
    Start.Offset += View.getOffset();
  } else if (auto Temporary = dyn_cast<lane::TemporaryOp>(Op)) {
    Start = Contents.find(Temporary.getNameAttr().getAsOpaquePointer(), Bytes);
  } else if (isa<lane::AllocOp>(Op)) {
    Start = Contents.reset(Op, Bytes);
  } else {
    return unknownOp();
  }
  Values[Op->getResult(0)] = Start;
  return llvm::Error::success();
}

llvm::Error Interpreter::stepArray(lane::ArrayOp Op) {
  llvm::Expected<Tensor> Found = Contents.Global.access(Op, operandsOf(Op));
  return Op->getNumResults() ? define(Op->getResult(0), std::move(Found)) : Found.takeError();
}

llvm::Error Interpreter::stepHandover(lane::HandoverOp Op) {
  const size_t Senders = Contents.Mailboxes.lookup(Op).size();
  if (Senders != Running)
    return undefined(Senders > Running ? "runs twice in one program"
                                       : "waits for a program that never runs it");
  auto &Sent = Contents.Mailboxes[Op];
  Sent.push_back(std::get<TensorRef>(Values.at(Op.getInput())));
  Values[Op] = Sent[Running ? Running - 1 : 0];
  return llvm::Error::success();
}

/// A tensor of type `T` whose elements `Visit` gives from their coordinate along `Axis` and their
/// index once that axis is left out.
static Tensor alongAxis(RankedTensorType T, unsigned Axis,
                        function_ref<Element(size_t Coordinate, size_t Rest)> Visit) {
  size_t Stride = ShapedType::getNumElements(T.getShape().drop_front(Axis + 1));
  size_t Extent = T.getDimSize(Axis);
  Tensor Result(T);
  for (auto [Index, E] : llvm::enumerate(Result.Elements))
    E = Visit(Index / Stride % Extent, Index / Stride / Extent * Stride + Index % Stride);
  return Result;
}

llvm::Error Interpreter::stepLoad(lane::LoadOp Load) {
  const RankedTensorType T = Load.getType();
  if (llvm::Error Why = define(Load, materialize(Load.getSource(), T)))
    return Why;
  TensorRef &Stored = Seen.Inputs[Load] = std::get<TensorRef>(Values.at(Load));
  if (!lane::isRagged(Load))
    return llvm::Error::success();
  const lane::ProgramOp Program = lane::programOf(Load);
  Stored = std::make_shared<Tensor>(cropped(Program, T, *Stored));
  return define(Load, padded(Program, T, tensor(Load),
                             lane::numberAttr(T.getElementType(), lane::PaddingValue)));
}

llvm::Error Interpreter::stepTensor(Operation *Op) {
  SmallVector<const Tensor *> Operands = operandsOf(Op);
  std::vector<Tensor> Neutral;
  if (isa<lane::ScanOp, lane::DotOp>(Op) && lane::isRagged(Op)) {
    Neutral = withNeutralPadding(Op, Operands);
    Operands = llvm::to_vector_of<const Tensor *>(llvm::make_pointer_range(Neutral));
  }
  return llvm::TypeSwitch<Operation *, llvm::Error>(Op)
      .Case([&](lane::LoadOp Load) { return stepLoad(Load); })
      .Case([&](lane::StoreOp Store) {
        TensorRef &Stored = Seen.Outputs[Running][Op] =
            std::get<TensorRef>(Values.at(Store.getValue()));
        if (const Type T = Store.getValue().getType(); lane::isRagged(Op))
          Stored = std::make_shared<Tensor>(padded(lane::programOf(Op), T, *Stored,
                                                   lane::numberAttr(getElementTypeOrSelf(T), 0)));
        return llvm::Error::success();
      })
      .Case([&](lane::RecordOp Record) {
        Seen.Markers.back().push_back(Record);
        return llvm::Error::success();
      })
      .Case([&](lane::ArgumentOp Argument) { return defineNumber(Argument, Argument.getValue()); })
      .Case([&](lane::ProgramIdOp Id) {
        const auto Grid = lane::programOf(Op).getGridExtents();
        const unsigned Inner = productOf(ArrayRef(Grid).take_front(Id.getAxis()));
        return defineNumber(Id, Running / Inner % Grid[Id.getAxis()]);
      })
      .Case([&](lane::NumProgramsOp Count) {
        return defineNumber(Count, lane::programOf(Op).getGridExtents()[Count.getAxis()]);
      })
      .Case([&](lane::AssumeOp) {
        return Operands[0]->Elements.front().Value ? llvm::Error::success()
                                                   : undefined("has a condition that is false");
      })
      .Case<lane::ConvertOp, lane::ReshapeOp, lane::ScalarOp>([&](auto) {
        bindAll(Op->getResults(), Op->getOperands());
        return llvm::Error::success();
      })
      .Case([&](arith::ConstantOp Constant) {
        return define(Constant, materialize(Constant.getValue(), Constant.getType()));
      })
      .Case([&](lane::IotaOp Iota) {
        ElementType T(Iota.getType());
        return define(Iota, alongAxis(Iota.getType(), Iota.getAxis(),
                                      [&](size_t At, size_t) { return Element{T.wrap(At)}; }));
      })
      .Case([&](lane::BroadcastOp Broadcast) {
        return define(Broadcast,
                      alongAxis(Broadcast.getType(), Broadcast.getAxis(),
                                [&](size_t, size_t Rest) { return Operands[0]->Elements[Rest]; }));
      })
      .Case([&](lane::SplatOp Splat) {
        Tensor Result(Splat.getType());
        llvm::fill(Result.Elements, Operands[0]->Elements.front());
        return define(Splat, std::move(Result));
      })
      .Case([&](lane::DotOp Own) { return define(Own, evaluateDot(Own, Operands)); })
      .Case([&](lane::WindowOp Own) { return defineAll(Op, evaluateWindow(Own, Operands)); })
      .Case([&](lane::JoinOp Own) { return define(Own, evaluateJoin(Own, Operands)); })
      .Case([&](lane::SplitOp Own) { return defineAll(Op, evaluateSplit(Own, *Operands[0])); })
      .Case([&](lane::GatherOp Own) { return define(Own, evaluateGather(Own, Operands)); })
      .Case([&](lane::HistogramOp Own) { return define(Own, evaluateHistogram(Own, Operands)); })
      .Case(
          [&](lane::TransposeOp Own) { return define(Own, evaluateTranspose(Own, *Operands[0])); })
      .Case([&](lane::FlipOp Own) { return define(Own, evaluateFlip(Own, *Operands[0])); })
      .Case([&](lane::SortOp Own) { return define(Own, evaluateSort(Own, *Operands[0])); })
      .Case([&](lane::ScanOp Own) { return defineAll(Op, evaluateScan(Own, Operands)); })
      .Case([&](lane::ReduceOp Own) { return defineAll(Op, evaluateReduction(Own, Operands)); })
      .Default([](Operation *) { return unknownOp(); });
}

} // namespace lanesmith
