#include "compiler/Pipeline.h"

#include "compiler/backend/Nvptx.h"
#include "compiler/backend/ToLlvm.h"
#include "compiler/emit/Hardware.h"
#include "compiler/simt/Simt.h"
#include "ir/dialect/CaseRules.h"
#include "ir/rewrite/PadTiles.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace lanesmith::compiler {

ArrayRef<PipelinePass> pipeline() {
  static constexpr PipelinePass All[] = {
      {"lane-pad-tiles", "Turn ragged tensors into masked tiles",
       [](lane::ProgramOp Program, const FaultSet &) {
         lane::padTiles(Program);
         return success();
       }},
      {"lane-place-temporaries", "Make private temporaries local", placeTemporaries, "",
       /*IsOptional=*/true},
      {"lane-instrument", "Lower profiling markers to circular buffers", instrument, "record"},
      {"lane-expand", "Lower scans, sorts, flips, products and changes of shape to conversions",
       expandToConversions, "scan sort flip reshape join split dot window"},
      {"lane-lower-reduce", "Lower reductions to registers, shuffles and conversions", lowerReduce,
       "reduce"},
      {"lane-lower-convert", "Lower layout conversions by the cheapest means", lowerConvert,
       "convert"},
      {"lane-lower-accesses", "Lower whole-tensor accesses to gathers and scatters", lowerAccesses,
       "alloc read write load_at store_at atomic handover gather histogram"},
      {"lane-allocate", "Place shared buffers and call frames by live range", allocate},
      {"lane-insert-barriers", "Order the accesses that would race", insertBarriers},
      {"lane-lower-memory", "Lower buffers to pointers", lowerMemory},
      {"lane-distribute", "Lower tensors to the registers of one thread", distribute,
       "elementwise constant iota broadcast scalar splat transpose for"},
      {"lane-to-llvm", "Convert to the LLVM and NVVM dialects",
       [](lane::ProgramOp Program, const FaultSet &) { return convertToLlvm(Program); }},
  };
  return All;
}

void registerDialects(DialectRegistry &Registry) {
  Registry.insert<lane::LaneDialect, simt::SimtDialect>();
  registerHardwareDialects(Registry);
  Nvptx::registerTranslations(Registry);
}

void loadDialects(MLIRContext &Context) {
  if (Context.getLoadedDialect("nvvm"))
    return;
  DialectRegistry Registry;
  registerDialects(Registry);
  Context.appendDialectRegistry(Registry);
  Context.loadAllAvailableDialects();
}

namespace {
class RegisteredPass : public OperationPass<ModuleOp> {
public:
  explicit RegisteredPass(const PipelinePass &S)
      : OperationPass(TypeID::getFromOpaquePointer(&S)), S(S) {}
  RegisteredPass(const RegisteredPass &Other) : OperationPass(Other), S(Other.S) {}

  StringRef getName() const override { return S.Name; }
  StringRef getArgument() const override { return S.Name; }
  StringRef getDescription() const override { return S.Summary; }
  void getDependentDialects(DialectRegistry &Registry) const override {
    registerDialects(Registry);
  }
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<RegisteredPass>(*this);
  }

  void runOnOperation() override {
    llvm::Expected<FaultSet> Faults = FaultSet::parse(*Inject);
    if (!Faults) {
      getOperation().emitError(llvm::toString(Faults.takeError()));
      return signalPassFailure();
    }
    for (lane::ProgramOp Program : llvm::to_vector(getOperation().getOps<lane::ProgramOp>()))
      if (failed(S.Run(Program, *Faults)))
        return signalPassFailure();
  }

private:
  const PipelinePass &S;
  ListOption<std::string> Inject{*this, "inject", llvm::cl::desc("Faults to plant")};
};
} // namespace

void registerPasses() {
  static constexpr PipelinePass VerifyCase = {
      "lane-verify-case", "Check that the program holds only what a case may",
      [](lane::ProgramOp Program, const FaultSet &) { return lane::verifyCaseRules(Program); }};
  registerCanonicalizerPass();
  registerCSEPass();
  registerPass([] { return std::make_unique<RegisteredPass>(VerifyCase); });
  for (const PipelinePass &S : pipeline())
    registerPass([&S] { return std::make_unique<RegisteredPass>(S); });
}

} // namespace lanesmith::compiler
