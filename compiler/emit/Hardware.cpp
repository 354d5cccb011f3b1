#include "compiler/emit/Hardware.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith::compiler {

static constexpr StringLiteral SharedSymbol = "dynamic_shared";
static constexpr unsigned GlobalSpace = 1, SharedSpace = 3, ClusterSpace = 7;

void registerHardwareDialects(DialectRegistry &Registry) {
  Registry.insert<cf::ControlFlowDialect, LLVM::LLVMDialect, NVVM::NVVMDialect>();
}

Value threadInCta(Emitter &E) { return NVVM::ThreadIdXOp::create(E, E.getI32Type()); }

Value ctaInCluster(Emitter &E) { return NVVM::ClusterId::create(E, E.getI32Type()); }

template <typename AlongX, typename AlongY, typename AlongZ>
static Value inPrograms(Emitter &E, unsigned Axis) {
  if (Axis)
    return Axis == 1 ? Value(AlongY::create(E, E.getI32Type())) : AlongZ::create(E, E.getI32Type());
  // The CTAs of a cluster lie along the first axis.
  return arith::ShRUIOp::create(E, AlongX::create(E, E.getI32Type()),
                                E.i32(E.program().getBlockBits()));
}

Value programId(Emitter &E, unsigned Axis) {
  return inPrograms<NVVM::BlockIdXOp, NVVM::BlockIdYOp, NVVM::BlockIdZOp>(E, Axis);
}

Value numPrograms(Emitter &E, unsigned Axis) {
  return inPrograms<NVVM::GridDimXOp, NVVM::GridDimYOp, NVVM::GridDimZOp>(E, Axis);
}

Value programIndex(Emitter &E) {
  Value Index = E.i32(0);
  for (unsigned Axis = lane::MaxGridRank; Axis--;)
    if (const unsigned Extent = E.program().getGridExtents()[Axis]; Extent > 1) {
      Value Outer = arith::MulIOp::create(E, Index, E.i32(Extent));
      Index = arith::AddIOp::create(E, Outer, programId(E, Axis));
    }
  return Index;
}

Value readClock(Emitter &E) { return NVVM::ClockOp::create(E, E.getI32Type()); }

void synchronize(Emitter &E, simt::Scope Among) {
  if (Among == simt::Scope::Warp)
    NVVM::SyncWarpOp::create(E, E.i32(AllLanes));
  if (Among == simt::Scope::Cta)
    NVVM::Barrier0Op::create(E);
  if (Among == simt::Scope::Cluster) {
    NVVM::ClusterArriveOp::create(E, /*aligned=*/E.getUnitAttr());
    NVVM::ClusterWaitOp::create(E, /*aligned=*/E.getUnitAttr());
  }
}

std::optional<simt::Scope> scopeOfBarrier(Operation *Op) {
  if (isa<NVVM::SyncWarpOp>(Op))
    return simt::Scope::Warp;
  if (isa<NVVM::Barrier0Op>(Op))
    return simt::Scope::Cta;
  return isa<NVVM::ClusterWaitOp>(Op) ? std::optional(simt::Scope::Cluster) : std::nullopt;
}

static Value bitcast(Emitter &E, Type To, Value V) {
  return V.getType() == To ? V : LLVM::BitcastOp::create(E, To, V);
}

Value shuffle(Emitter &E, Shuffle Kind, Value V, Value Lane, uint32_t Members) {
  static constexpr std::array Kinds = {NVVM::ShflKind::bfly, NVVM::ShflKind::down,
                                       NVVM::ShflKind::idx};
  Type Word = E.getI32Type();
  auto MoveWord = [&](Value Part) -> Value {
    return NVVM::ShflOp::create(E, Word, E.i32(Members), Part, Lane, E.i32(WarpSize - 1),
                                Kinds[static_cast<unsigned>(Kind)], UnitAttr());
  };
  unsigned Width = V.getType().getIntOrFloatBitWidth();
  if (Width == 64) {
    Registers Halves = splitVector(E, bitcast(E, VectorType::get(2, Word), V));
    return bitcast(E, V.getType(), makeVector(E, llvm::map_to_vector(Halves, MoveWord)));
  }
  Type Integer = E.getIntegerType(Width);
  Value Moved = bitcast(E, Integer, V);
  if (Width < 32)
    Moved = LLVM::TruncOp::create(E, Integer, MoveWord(LLVM::ZExtOp::create(E, Word, Moved)));
  else
    Moved = MoveWord(Moved);
  return bitcast(E, V.getType(), Moved);
}

static NVVM::ReduxKind reduxKind(Combiner C) {
  using enum NVVM::ReduxKind;
  switch (C) {
  case Combiner::AddI:
    return ADD;
  case Combiner::MinSI:
    return MIN;
  case Combiner::MaxSI:
    return MAX;
  case Combiner::MinUI:
    return UMIN;
  case Combiner::MaxUI:
    return UMAX;
  case Combiner::AndI:
    return AND;
  case Combiner::OrI:
    return OR;
  case Combiner::XOrI:
    return XOR;
  case Combiner::MinNumF:
  case Combiner::MinimumF:
    return FMIN;
  case Combiner::MaxNumF:
  case Combiner::MaximumF:
    return FMAX;
  default:
    llvm_unreachable("redux.sync has no such combiner");
  }
}

Value redux(Emitter &E, Combiner C, Value V) {
  bool NanWins = C == Combiner::MinimumF || C == Combiner::MaximumF;
  return NVVM::ReduxOp::create(E, V.getType(), V, reduxKind(C), E.i32(AllLanes), /*abs=*/false,
                               NanWins);
}

Value logic3(Emitter &E, Combiner C, ValueRange Operands) {
  // The function of the three columns of a truth table is the instruction's look-up table.
  constexpr unsigned A = 0xf0, B = 0xcc, D = 0xaa;
  unsigned Table = C == Combiner::AndI ? A & B & D : C == Combiner::OrI ? A | B | D : A ^ B ^ D;
  return instruction(E, "lop3.b32 $0, $1, $2, $3, " + Twine(Table) + ";", "=r,r,r,r",
                     E.getI32Type(), Operands);
}

Value instruction(Emitter &E, const Twine &Text, StringRef Constraints, Type Result,
                  ValueRange Operands) {
  return LLVM::InlineAsmOp::create(
             E, Result, Operands,
             ArrayRef<NamedAttribute>{E.getNamedAttr("asm_string", E.getStringAttr(Text)),
                                      E.getNamedAttr("constraints", E.getStringAttr(Constraints))})
      .getRes();
}

static Registers callMma(Emitter &E, StringRef Form, Registers Operands, ValueRange Sums) {
  llvm::append_range(Operands, Sums);
  const Type All =
      LLVM::LLVMStructType::getLiteral(E.getContext(), llvm::to_vector(Sums.getTypes()));
  Value Results =
      LLVM::CallIntrinsicOp::create(E, All, E.getStringAttr("llvm.nvvm.mma." + Form), Operands)
          .getResult(0);
  return llvm::map_to_vector(llvm::seq<int64_t>(Sums.size()), [&](int64_t Index) -> Value {
    return LLVM::ExtractValueOp::create(E, Results, Index);
  });
}

Registers multiplyTiles(Emitter &E, ValueRange Left, ValueRange Right, ValueRange Sums) {
  const Type Element = Right.front().getType();
  if (Element.isF64()) {
    Registers Both;
    for (size_t Half : {0, 1})
      Both.append(
          callMma(E, "m8n8k4.row.col.f64", {Left[Half], Right[0]}, Sums.slice(2 * Half, 2)));
    return Both;
  }
  const Registers Words = llvm::map_to_vector(
      std::array{Left.take_front(Right.size()), Left.drop_front(Right.size()), Right},
      [&](ValueRange Part) -> Value {
        Value Word = Part.size() == 1 ? Part.front() : makeVector(E, Part);
        return Element.isF16() ? Word : LLVM::BitcastOp::create(E, E.getI32Type(), Word);
      });
  return callMma(E,
                 Element.isF16()    ? "m16n8k8.row.col.f32.f32"
                 : Element.isBF16() ? "m16n8k8.row.col.bf16"
                 : Element.isF32()  ? "m16n8k4.row.col.tf32"
                                    : "m16n8k16.row.col.s8",
                 Words, Sums);
}

Value makeVector(Emitter &E, ValueRange Elements) {
  Value Vector =
      LLVM::PoisonOp::create(E, VectorType::get(Elements.size(), Elements.front().getType()));
  for (auto [I, Element] : llvm::enumerate(Elements))
    Vector = LLVM::InsertElementOp::create(E, Vector, Element, E.i32(I));
  return Vector;
}

Registers splitVector(Emitter &E, Value Vector) {
  Registers Elements;
  for (int64_t I = 0; I < cast<VectorType>(Vector.getType()).getNumElements(); ++I)
    Elements.push_back(LLVM::ExtractElementOp::create(E, Vector, E.i32(I)));
  return Elements;
}

Type pointerType(MLIRContext *Context, lane::Space Where) {
  static constexpr std::array Spaces = {SharedSpace, GlobalSpace, 0U};
  return LLVM::LLVMPointerType::get(Context, Spaces[static_cast<unsigned>(Where)]);
}

Value sharedMemory(Emitter &E) {
  return LLVM::AddressOfOp::create(E, pointerType(E.getContext(), lane::Space::Shared),
                                   SharedSymbol);
}

void declareSharedMemory(lane::ProgramOp Program) {
  auto B = ImplicitLocOpBuilder::atBlockBegin(Program.getLoc(), Program.getBody());
  LLVM::GlobalOp::create(B, LLVM::LLVMArrayType::get(B.getI8Type(), 0), /*isConstant=*/false,
                         LLVM::Linkage::External, SharedSymbol, Attribute(), /*alignment=*/16,
                         SharedSpace);
}

static Type storedType(Type Element) {
  return Element.isInteger(1) ? IntegerType::get(Element.getContext(), 8) : Element;
}

Value localMemory(Emitter &E, Type Element) {
  return LLVM::AllocaOp::create(E, pointerType(E.getContext(), lane::Space::Local),
                                storedType(Element), E.i32(1), lane::bytesOf(Element));
}

Value inCta(Emitter &E, Value Pointer, Value Rank) {
  return NVVM::MapaOp::create(E, LLVM::LLVMPointerType::get(E.getContext(), ClusterSpace), Pointer,
                              Rank);
}

Value advance(Emitter &E, Value Pointer, Value Bytes) {
  return LLVM::GEPOp::create(E, Pointer.getType(), E.getI8Type(), Pointer, ValueRange(Bytes));
}

Value advance(Emitter &E, Value Pointer, uint32_t Bytes) {
  if (!Bytes)
    return Pointer;
  return LLVM::GEPOp::create(E, Pointer.getType(), E.getI8Type(), Pointer,
                             ArrayRef<LLVM::GEPArg>(static_cast<int32_t>(Bytes)));
}

uint64_t constantAdvance(Value Pointer) {
  auto Advanced = Pointer.getDefiningOp<LLVM::GEPOp>();
  return Advanced ? Advanced.getRawConstantIndices().front() : 0;
}

Registers loadVector(Emitter &E, Value Pointer, Type Element, unsigned Count, bool Volatile) {
  Type Stored = storedType(Element);
  Value Loaded = LLVM::LoadOp::create(E, Count > 1 ? VectorType::get(Count, Stored) : Stored,
                                      Pointer, Count * lane::bytesOf(Element), Volatile);
  Registers Values = Count > 1 ? splitVector(E, Loaded) : Registers{Loaded};
  if (Stored != Element)
    for (Value &V : Values)
      V = LLVM::TruncOp::create(E, Element, V);
  return Values;
}

void storeVector(Emitter &E, Value Pointer, ValueRange Values, bool Volatile) {
  Type Element = Values.front().getType(), Stored = storedType(Element);
  Registers Widened = llvm::map_to_vector(Values, [&](Value V) -> Value {
    return Stored == Element ? V : LLVM::ZExtOp::create(E, Stored, V);
  });
  LLVM::StoreOp::create(E, Widened.size() > 1 ? makeVector(E, Widened) : Widened.front(), Pointer,
                        Widened.size() * lane::bytesOf(Element), Volatile);
}

Value atomic(Emitter &E, Combiner C, lane::Ordering Order, Value Pointer, Value Operand) {
  using enum LLVM::AtomicBinOp;
  using enum LLVM::AtomicOrdering;
  static constexpr std::array<std::pair<Combiner, LLVM::AtomicBinOp>, 9> Kinds = {
      {{Combiner::AddI, add},
       {Combiner::AddF, fadd},
       {Combiner::MinSI, min},
       {Combiner::MaxSI, max},
       {Combiner::MinUI, umin},
       {Combiner::MaxUI, umax},
       {Combiner::AndI, _and},
       {Combiner::OrI, _or},
       {Combiner::XOrI, _xor}}};
  const auto *Kind = llvm::find_if(Kinds, [&](const auto &Pair) { return Pair.first == C; });
  // LLVM 22's NVPTX back end drops the ordering of an atomic itself.
  auto FenceFor = [&](lane::Ordering Half) {
    if (Order == Half || Order == lane::Ordering::AcquireRelease)
      LLVM::FenceOp::create(E, acq_rel, "device");
  };
  FenceFor(lane::Ordering::Release);
  Value Old = LLVM::AtomicRMWOp::create(E, Kind->second, Pointer, Operand, monotonic, "device");
  FenceFor(lane::Ordering::Acquire);
  return Old;
}

} // namespace lanesmith::compiler
