#include "ir/dialect/Case.h"

#include "ir/dialect/CaseText.h"
#include "ir/dialect/MemoryPlan.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace lanesmith::lane {

std::string placeOf(Location Loc) {
  auto Place = Loc->findInstanceOf<FileLineColLoc>();
  if (!Place)
    return "";
  return llvm::formatv("{0}:{1}:{2}: ", Place.getFilename().getValue(), Place.getLine(),
                       Place.getColumn());
}

llvm::Error captureDiagnostics(MLIRContext &Context, function_ref<LogicalResult()> Action) {
  std::string First;
  ScopedDiagnosticHandler Handler(&Context, [&](Diagnostic &D) {
    if (First.empty() && D.getSeverity() == DiagnosticSeverity::Error)
      First = placeOf(D.getLocation()) + D.str();
  });
  return failed(Action()) ? llvm::createStringError(First) : llvm::Error::success();
}

llvm::Expected<std::string> readCaseText(StringRef Path) {
  // One byte past the limit is enough to refuse the file, and a pipe has no size to ask for.
  llvm::Expected<llvm::sys::fs::file_t> File = llvm::sys::fs::openNativeFileForRead(Path);
  if (!File)
    return llvm::createStringError(Path + ": " + llvm::toString(File.takeError()));
  std::string Text;
  llvm::Error Failure = llvm::Error::success();
  for (std::array<char, 1 << 16> Chunk; !Failure && Text.size() <= MaxCaseBytes;) {
    size_t Read = 0;
    Failure = llvm::sys::fs::readNativeFile(*File, Chunk).moveInto(Read);
    if (!Read)
      break;
    Text.append(Chunk.data(), Read);
  }
  std::ignore = llvm::sys::fs::closeFile(*File);
  if (Failure)
    return llvm::createStringError(Path + ": " + llvm::toString(std::move(Failure)));
  StringRef Rest = Text;
  Rest.consume_front("\xEF\xBB\xBF");
  return Rest.str();
}

llvm::Expected<OwnedProgram> parseCase(StringRef Text, StringRef Name, MLIRContext &Context) {
  if (llvm::Error Unfit = checkCaseText(Text, Name))
    return Unfit;
  Block Top;
  // MLIR's lexer reads up to a terminating zero.
  std::string Terminated = Text.str();
  if (llvm::Error Malformed = captureDiagnostics(Context, [&] {
        return parseSourceString(Terminated, &Top,
                                 ParserConfig(&Context, /*verifyAfterParse=*/false), Name);
      }))
    return Malformed;
  if (!llvm::hasSingleElement(Top) || !isa<ProgramOp>(Top.front()))
    return llvm::createStringError(Name + ": a case holds exactly one lane.program, found " +
                                   (Top.empty() ? "nothing" : "other ops"));
  auto Program = cast<ProgramOp>(Top.front());
  Program->remove();
  OwnedProgram Owned(Program);
  if (llvm::Error Invalid = verifyCase(Program))
    return Invalid;
  return Owned;
}

llvm::Expected<OwnedProgram> readCase(StringRef Path, MLIRContext &Context) {
  llvm::Expected<std::string> Text = readCaseText(Path);
  if (!Text)
    return Text.takeError();
  return parseCase(*Text, Path, Context);
}

static bool isCaseArithmetic(Operation *Op) {
  using namespace arith;
  return isa<ConstantOp, AddIOp, SubIOp, MulIOp, AndIOp, OrIOp, XOrIOp, MinSIOp, MaxSIOp, MinUIOp,
             MaxUIOp, ShLIOp, ShRSIOp, ShRUIOp, AddFOp, SubFOp, MulFOp, NegFOp, MinNumFOp,
             MaxNumFOp, MinimumFOp, MaximumFOp, CmpIOp, CmpFOp, SelectOp, ExtSIOp, ExtUIOp,
             TruncIOp, ExtFOp, TruncFOp, SIToFPOp, UIToFPOp, FPToSIOp, FPToUIOp, BitcastOp>(Op);
}

/// Flags license other results than the one that the interpreter computes.
static bool hasFlags(Operation *Op) {
  return llvm::any_of(Op->getAttrDictionary(), [](NamedAttribute Named) {
    if (auto Fast = dyn_cast<arith::FastMathFlagsAttr>(Named.getValue()))
      return Fast.getValue() != arith::FastMathFlags::none;
    if (auto Overflow = dyn_cast<arith::IntegerOverflowFlagsAttr>(Named.getValue()))
      return Overflow.getValue() != arith::IntegerOverflowFlags::none;
    return Named.getName() != "value" && Named.getName() != "predicate";
  });
}

static LogicalResult verifyArithmetic(Operation *Op) {
  if (hasFlags(Op))
    return Op->emitOpError() << "may have no flags in a case";
  Type Result = Op->getResult(0).getType();
  if (!isLaneTensor(Result) && !isElementType(Result))
    return Op->emitOpError() << "needs a lane tensor or element, found " << Result;
  for (Type Operand : Op->getOperandTypes())
    if (auto Tensor = dyn_cast<RankedTensorType>(Result);
        Tensor && Operand != Tensor.clone(getElementTypeOrSelf(Operand)))
      return Op->emitOpError() << "needs operands with the shape and layout of " << Result
                               << ", found " << Operand;
  if (auto Constant = dyn_cast<arith::ConstantOp>(Op);
      Constant && isLaneTensor(Result) && !isa<SplatElementsAttr>(Constant.getValue()))
    return Op->emitOpError() << "needs one value for all elements; lane.load takes several";
  return success();
}

static LogicalResult verifyCaseOp(Operation *Op) {
  if (!Op->getDiscardableAttrDictionary().empty())
    return Op->emitOpError() << "has an unknown attribute '"
                             << Op->getDiscardableAttrs().begin()->getName().getValue() << "'";
  if (isCaseArithmetic(Op))
    return verifyArithmetic(Op);
  if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
    std::optional<int64_t> Count = tripCount(Loop);
    if (!Count || *Count > MaxTripCount || !Loop.getStep().getType().isInteger(32))
      return Op->emitOpError() << "must count in i32 from 0, by 1, to a constant up to "
                               << MaxTripCount;
    return success();
  }
  if (auto Alloc = dyn_cast<AllocOp>(Op); Alloc && Alloc.getOffset())
    return Op->emitOpError() << "may not choose its offset in a case";
  if (isa<scf::IfOp, scf::YieldOp, func::FuncOp, func::CallOp, func::ReturnOp>(Op) ||
      (isa<LaneDialect>(Op->getDialect()) && !Op->hasTrait<Lowered>() && !isa<ProgramOp>(Op)))
    return success();
  return Op->emitOpError() << "cannot stand in a case";
}

static LogicalResult verifyCaseRules(ProgramOp Program) {
  uint64_t BufferBytes = 0;
  WalkResult Walk = Program.getBodyRegion().walk([&](Operation *Op) {
    if (auto Alloc = dyn_cast<AllocOp>(Op))
      BufferBytes += Alloc.getType().getBytes();
    return WalkResult(verifyCaseOp(Op));
  });
  if (Walk.wasInterrupted())
    return failure();
  if (uint64_t Bytes = MemoryPlan(Program).totalBytes() + BufferBytes; Bytes > MaxGlobalBytes)
    return Program.emitOpError() << "may have " << MaxGlobalBytes
                                 << " bytes of inputs, outputs and buffers, found " << Bytes;
  for (func::FuncOp Function : Program.getOps<func::FuncOp>()) {
    StringRef Name = Function.getName();
    if (Name.empty() || !llvm::isAlpha(Name.front()) ||
        !llvm::all_of(Name, [](char C) { return llvm::isAlnum(C) || C == '_'; }))
      return Function.emitOpError() << "needs a name of a letter, then letters, digits and '_'";
  }
  return success();
}

llvm::Error verifyCase(ProgramOp Program) {
  return captureDiagnostics(*Program.getContext(), [&] {
    return success(succeeded(verify(Program)) && succeeded(verifyCaseRules(Program)));
  });
}

std::string printCase(ProgramOp Program) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Program->print(OS, OpPrintingFlags().assumeVerified());
  return Text;
}

CaseSize sizeOf(ProgramOp Program) {
  CaseSize Size;
  Program.getBodyRegion().walk<WalkOrder::PreOrder>([&](Operation *Op) {
    Size.Ops += !isa<func::FuncOp>(Op) && !Op->hasTrait<OpTrait::IsTerminator>();
    Size.Calls += isa<func::CallOp>(Op);
    return isa<ReduceOp>(Op) ? WalkResult::skip() : WalkResult::advance();
  });
  return Size;
}

} // namespace lanesmith::lane
