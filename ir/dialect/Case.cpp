#include "ir/dialect/Case.h"

#include "ir/dialect/CaseRules.h"
#include "ir/dialect/CaseText.h"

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

void fitArenaToSlices(ProgramOp Program) {
  int64_t End = 0;
  Program.walk(
      [&](SliceOp Slice) { End = std::max(End, Slice.getOffset() + Slice.getType().getBytes()); });
  Program.setArena(End);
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
