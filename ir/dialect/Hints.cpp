#include "ir/dialect/Hints.h"

using namespace mlir;

namespace lanesmith::lane {

static constexpr Hint AllHints[] = {
    {"loop_unroll_factor", "scf.for", Feature::Unrolling, 2, 16},
    {FlattenHint, "scf.for", Feature::Flattening},
    {"num_stages", "scf.for lane.program", Feature::Pipelining, 1, 8},
    {"disallow_acc_multi_buffer", "scf.for", Feature::Pipelining},
    {"disable_licm", "scf.for", Feature::Pipelining},
    {WarpSpecializeHint, "scf.for", Feature::WarpSpecialization},
    {"as_while", "scf.for", Feature::WhileLoops},
    {"downwards", "scf.for", Feature::NegativeSteps},
    {EarlyReturnHint, "scf.if", Feature::EarlyReturn},
    {PointersHint, "lane.load_at lane.store_at lane.atomic", Feature::Pointers},
    {"as_bytes", "lane.load_at lane.store_at lane.atomic", Feature::Pointers},
    {"caching", "lane.load_at lane.store_at", Feature::CacheHints, 1, 3},
    {"in_place", "lane.window", Feature::Descriptors},
    {"input_precision", "lane.dot", Feature::Products, 0, 2},
    {"library", "lane.reduce lane.scan", Feature::LibraryCalls},
    {"maxnreg", "lane.program", Feature::CompileOptions, 32, 128, true},
    {ThreadsHint, "lane.program", Feature::RaggedThreads, 3, 1023},
    {"clc", "lane.program", Feature::CompileOptions},
    {"enable_fp_fusion", "lane.program", Feature::CompileOptions, 0, 1},
    {"indexed", "lane.alloc", Feature::BufferChoice},
    {"chosen", "lane.alloc", Feature::BufferChoice},
    {"vec", "lane.alloc", Feature::Encodings, 2, 16, true},
    {"per_phase", "lane.alloc", Feature::Encodings, 2, 8, true},
    {"max_phase", "lane.alloc", Feature::Encodings, 2, 16, true},
    {"interval", "lane.alloc", Feature::Encodings, 2, 256, true},
    {"padding", "lane.alloc", Feature::Encodings, 1, 16, true},
    {"swizzle_byte_width", "lane.alloc", Feature::Encodings, 32, 128, true},
    {"transposed", "lane.alloc", Feature::Encodings},
};

bool Hint::appliesTo(Operation *Op) const {
  return llvm::is_contained(llvm::split(Ops, ' '), Op->getName().getStringRef());
}

SmallVector<const Hint *> hintsFor(Operation *Op) {
  return llvm::filter_to_vector(llvm::make_pointer_range(AllHints),
                                [&](const Hint *H) { return H->appliesTo(Op); });
}

SmallVector<const Hint *> hintsOn(Operation *Op) {
  if (Op->getDiscardableAttrs().empty())
    return {};
  return llvm::filter_to_vector(hintsFor(Op), [&](const Hint *H) { return Op->hasAttr(H->Name); });
}

LogicalResult verifyHints(Operation *Op) {
  for (const Hint *H : hintsOn(Op)) {
    const Attribute Given = Op->getAttr(H->Name);
    if (!H->Most && !isa<UnitAttr>(Given))
      return Op->emitOpError() << "needs no value for '" << H->Name << "'";
    auto Number = dyn_cast<IntegerAttr>(Given);
    if (H->Most &&
        (!Number || !Number.getType().isSignlessInteger(32) || Number.getInt() < H->Least ||
         Number.getInt() > H->Most || (H->IsPowerOfTwo && !llvm::isPowerOf2_64(Number.getInt()))))
      return Op->emitOpError() << "needs a '" << H->Name << "' in i32, "
                               << (H->IsPowerOfTwo ? "a power of two " : "") << "from " << H->Least
                               << " to " << H->Most;
  }
  return success();
}

} // namespace lanesmith::lane
