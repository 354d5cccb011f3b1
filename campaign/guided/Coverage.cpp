#include "campaign/guided/Coverage.h"

#include "compiler/Choice.h"
#include "compiler/Pipeline.h"
#include "ir/features/Detect.h"

#include "llvm/Support/xxhash.h"

using namespace mlir;

// The linker's bounds of the section that holds the edge counters.
extern uint8_t FirstEdge[] asm("__start___sancov_cntrs");
extern uint8_t PastLastEdge[] asm("__stop___sancov_cntrs");

namespace lanesmith::guided {

// libFuzzer finds these by their section. Their number also bounds the corpus.
[[gnu::section("__libfuzzer_extra_counters"), gnu::aligned(64)]] static uint8_t Extra[1 << 15];
[[gnu::section("__libfuzzer_extra_counters"), gnu::aligned(64),
  gnu::used]] static uint8_t Relayed[1 << 18];

static MutableArrayRef<uint8_t> edges() { return {FirstEdge, PastLastEdge}; }

void clearCounters() {
  llvm::fill(edges(), 0);
  llvm::fill(Extra, 0);
  llvm::fill(Relayed, 0);
}

void setSignals(ArrayRef<uint32_t> Signals) {
  clearCounters();
  for (uint32_t Signal : Signals)
    Relayed[Signal % std::size(Relayed)] = 1;
}

static uint64_t codeOf(StringRef Name) { return llvm::xxh3_64bits(Name); }

/// Sets the counter of this combination.
template <typename... Numbers>
static void note(StringRef Kind, Numbers... Values) {
  const uint64_t Words[] = {codeOf(Kind), static_cast<uint64_t>(Values)...};
  Extra[codeOf({reinterpret_cast<const char *>(Words), sizeof Words}) % std::size(Extra)] = 1;
}

/// For each level, whether none, one or more of its bases are as asked.
static unsigned classOf(const Layout &L, function_ref<bool(Bits)> Counts) {
  unsigned Class = 0;
  for (Level At : AllLevels)
    Class = 3 * Class + std::min<unsigned>(llvm::count_if(L[At], Counts), 2);
  return Class;
}

static unsigned copiesOf(const Layout &L) {
  return classOf(L, [](Bits Basis) { return Basis == 0; });
}

namespace {
/// Holds each choice of the compiler against what it was made for. The passes are loops over bases
/// and accesses, so most layouts and most orders take the same edges.
class ChoiceCounter {
public:
  void operator()(function_ref<void()> Run, const tracing::Action &Action) {
    if (const auto *Made = dyn_cast<compiler::Choice>(&Action))
      count(*Made);
    Run();
  }

private:
  void count(const compiler::Choice &Made);

  /// The last two choices of place or barrier that differed.
  std::array<uint64_t, 2> Earlier = {};
};
} // namespace

void ChoiceCounter::count(const compiler::Choice &Made) {
  Operation *Op = Made.op();
  const uint64_t What = codeOf(Made.Strategy) + std::bit_width(Made.Amount);
  if (isa<lane::ReduceOp, lane::ConvertOp>(Op)) {
    Type Input = Op->getOperand(0).getType();
    Layout From = lane::layoutOf(Input);
    note("copies", What, copiesOf(From));
    for (Value Operand : Op->getOperands())
      note("element", What, featureOf(getElementTypeOrSelf(Operand)), Op->getNumOperands() > 1,
           From.isPermutation());
    if (auto Reduce = dyn_cast<lane::ReduceOp>(Op)) {
      Bits Axis = From.shape().mask(Reduce.getAxis());
      note("axis", What, classOf(From, [&](Bits Basis) { return Basis & Axis; }));
    } else {
      Layout To = lane::layoutOf(Op->getResultTypes().front());
      note("copies made", What, copiesOf(To));
      note("reach", What, conversionReach(From, To), From[Level::Register].size(),
           To[Level::Register].size());
    }
    return;
  }
  const uint64_t Here = What * 31 + Made.Amount + codeOf(Op->getName().getStringRef());
  note("place", Here, codeOf(Op->getParentOp()->getName().getStringRef()),
       Op->getParentOfType<func::FuncOp>().isPrivate(), lane::programOf(Op).getCtas() > 1);
  if (Here == Earlier[0])
    return;
  note("order", Here, Earlier[0], Earlier[1]);
  Earlier = {Here, Earlier[0]};
}

Trace trace(lane::ProgramOp Program) {
  MLIRContext &Context = *Program.getContext();
  compiler::loadDialects(Context);
  OwningOpRef<ModuleOp> Module = ModuleOp::create(Program.getLoc());
  lane::ProgramOp Copy = Program.clone();
  Module->push_back(Copy);
  auto ByOp = featuresByOp(Program);

  // The linker may have given other code the compiler's copy of a template, with its counters.
  clearCounters();
  for (const FeatureSet &Features : llvm::make_second_range(ByOp)) {
    SmallVector<Feature> Members = Features.members();
    for (auto [I, First] : llvm::enumerate(Members))
      for (Feature Second : ArrayRef(Members).drop_front(I))
        note("pair", First, Second);
  }
  Trace Result;
  Context.registerActionHandler(ChoiceCounter());
  Result.Failed =
      llvm::any_of(compiler::pipeline().drop_back(),
                   [&](const compiler::PipelinePass &S) { return failed(S.Run(Copy, {})); });
  Context.registerActionHandler(nullptr);

  uint32_t Counter = 0;
  for (ArrayRef<uint8_t> Counts : {ArrayRef<uint8_t>(edges()), ArrayRef<uint8_t>(Extra)})
    for (uint8_t Count : Counts)
      if (++Counter; Count)
        Result.Reached.push_back(Counter - 1);
  Copy->walk([&](Operation *) { ++Result.Ops; });
  return Result;
}

} // namespace lanesmith::guided
