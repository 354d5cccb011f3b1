// The program and its markers. These rules hold at every stage of its lowering.

#include "ir/dialect/CallGraph.h"
#include "ir/dialect/Feature.h"
#include "ir/dialect/Ragged.h"
#include "ir/layout/Total.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace lanesmith::lane {

Layout ProgramOp::layoutOf(Type Tensor) {
  return shapeOf(Tensor).rank() ? lane::layoutOf(Tensor)
                                : Layout::scalar(getWarpBits(), getBlockBits());
}

SmallVector<func::FuncOp> ProgramOp::getKernels() {
  return llvm::filter_to_vector(getOps<func::FuncOp>(),
                                [](func::FuncOp F) { return F.isPublic(); });
}

std::array<unsigned, MaxGridRank> ProgramOp::getGridExtents() {
  std::array<unsigned, MaxGridRank> Extents = {1, 1, 1};
  llvm::copy(getGrid().value_or(ArrayRef<int32_t>()), Extents.begin());
  return Extents;
}

unsigned ProgramOp::getNumPrograms() { return productOf(getGridExtents()); }

static LogicalResult verifyGrid(ProgramOp Program, ArrayRef<int32_t> Extents) {
  if (Extents.empty() || Extents.size() > MaxGridRank ||
      llvm::any_of(Extents, [](uint32_t Extent) { return Extent < 1 || Extent > MaxPrograms; }) ||
      Program.getNumPrograms() > MaxPrograms)
    return Program.emitOpError() << "needs a grid of 1 to " << MaxGridRank
                                 << " positive extents, with at most " << MaxPrograms
                                 << " programs";
  return success();
}

static LogicalResult verifyCount(ProgramOp Program, StringRef Name, uint32_t Count, unsigned Most) {
  if (!llvm::isPowerOf2_32(Count) || Count > Most)
    return Program.emitOpError() << "needs '" << Name << "' to be a power of two up to " << Most
                                 << ", found " << static_cast<int32_t>(Count);
  return success();
}

LogicalResult ProgramOp::verify() {
  if (getVersion() < 1 || getVersion() > FormatVersion)
    return emitOpError() << "needs a version from 1 to " << FormatVersion << ", found "
                         << getVersion();
  if (failed(verifyCount(*this, "warps", getWarps(), MaxWarps)) ||
      failed(verifyCount(*this, "ctas", getCtas(), MaxCtas)) ||
      failed(verifyCount(*this, "records", getRecords(), MaxRecords)) ||
      (getGrid() && failed(verifyGrid(*this, *getGrid()))) || failed(verifyRaggedExtents(*this)))
    return failure();
  const Architecture &Gpu = architectureOf(getArch());
  if (getCtas() > 1 && Gpu.ClusterCtas == 1)
    return emitOpError() << "needs sm_90 or later for a cluster of " << getCtas() << " CTAs";
  if (getCtas() > Gpu.ClusterCtas)
    return emitOpError() << "needs a cluster of at most " << Gpu.ClusterCtas << " CTAs on "
                         << Gpu.Name << ", found " << getCtas();
  if (getArena() > Gpu.SharedBytes)
    return emitOpError() << "needs an arena of at most " << Gpu.SharedBytes << " bytes, found "
                         << static_cast<int32_t>(getArena());
  return success();
}

static LogicalResult verifyTensorFits(ProgramOp Program, Operation *Op, Type T) {
  if (!isa<TensorType>(T))
    return success();
  if (!isLaneTensor(T))
    return Op->emitOpError() << "needs tensors of a lane element type, with a layout unless their "
                             << "rank is 0, found " << T;
  Layout L = Program.layoutOf(T);
  if (L[Level::Warp].size() != Program.getWarpBits() ||
      L[Level::Block].size() != Program.getBlockBits())
    return Op->emitOpError() << "needs layouts with " << Program.getWarpBits() << " warp and "
                             << Program.getBlockBits() << " block bases, found "
                             << L[Level::Warp].size() << " and " << L[Level::Block].size();
  return success();
}

static LogicalResult verifyCalls(ProgramOp Program) {
  if (Program.getKernels().empty())
    return Program.emitOpError() << "needs a kernel, which is a public function";
  CallGraph Graph(Program);
  for (func::FuncOp Function : Program.getOps<func::FuncOp>()) {
    std::optional<unsigned> Depth = Graph.depthOf(Function);
    if (!Depth)
      return Function.emitOpError() << "leads to a recursive call";
    if (*Depth > MaxCallDepth)
      return Function.emitOpError()
             << "may nest calls " << MaxCallDepth << " deep, found " << *Depth;
    for (func::CallOp Call : Graph.callsIn(Function))
      if (func::FuncOp Callee = Graph.calleeOf(Call); Callee && Callee.isPublic())
        return Call.emitOpError() << "needs a private function, found the kernel "
                                  << Call.getCalleeAttr();
  }
  return success();
}

LogicalResult ProgramOp::verifyRegions() {
  llvm::DenseSet<Type> Checked;
  llvm::StringMap<BufferType> Temporaries;
  auto VerifyOp = [&](Operation *Op) -> LogicalResult {
    SmallVector<Type> Defined(Op->getResultTypes());
    if (auto Function = dyn_cast<func::FuncOp>(Op)) {
      if (Function->getParentOp() != *this)
        return Op->emitOpError() << "must stand directly in the program";
      if (!Function.getBody().hasOneBlock())
        return Op->emitOpError() << "needs a body of one block";
      llvm::append_range(Defined, Function.getArgumentTypes());
    }
    for (Type T : Defined) {
      if (Checked.insert(T).second && failed(verifyTensorFits(*this, Op, T)))
        return failure();
      if (isa<BufferType>(T) && !isa<func::FuncOp>(Op) &&
          isa<arith::ArithDialect, func::FuncDialect, scf::SCFDialect>(Op->getDialect()))
        return Op->emitOpError() << "cannot give a buffer";
    }
    if (getGrid() && isa<TemporaryOp, RecordOp>(Op))
      return Op->emitOpError() << "cannot stand in a program with a grid, whose programs would "
                               << "share its memory";
    if (auto Temporary = dyn_cast<TemporaryOp>(Op)) {
      BufferType First =
          Temporaries.insert({Temporary.getName(), Temporary.getType()}).first->second;
      if (First != Temporary.getType())
        return Op->emitOpError() << "needs the type " << First << " that \"" << Temporary.getName()
                                 << "\" has elsewhere, found " << Temporary.getType();
    }
    return success();
  };
  if (getBodyRegion()
          .walk([&](Operation *Op) { return WalkResult(VerifyOp(Op)); })
          .wasInterrupted())
    return failure();
  return verifyCalls(*this);
}

void ProgramOp::tieTypes(TypeTies &) {}

void ProgramOp::addFeatures(FeatureSet &Found) {
  Found.set(Feature::Stages, getKernels().size() > 1);
  Found.set(Feature::Clusters, getCtas() > 1);
  Found.set(Feature::Grids, getGrid().has_value());
  Found.set(Feature::Rounding, getInexact());
}

void RecordOp::tieTypes(TypeTies &) {}

void RecordOp::addFeatures(FeatureSet &Found) { Found.set(Feature::Markers); }

} // namespace lanesmith::lane
