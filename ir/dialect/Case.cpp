#include "ir/dialect/Case.h"

#include "ir/dialect/CaseRules.h"
#include "ir/dialect/CaseText.h"
#include "support/FileKind.h"
#include "support/Text.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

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
  // A diagnostic may quote an attribute or an op as large as the case.
  constexpr size_t MostBytes = 2000;
  std::string First;
  ScopedDiagnosticHandler Handler(&Context, [&](Diagnostic &D) {
    if (First.empty() && D.getSeverity() == DiagnosticSeverity::Error)
      First = placeOf(D.getLocation()) + D.str();
  });
  if (succeeded(Action()))
    return llvm::Error::success();
  return llvm::createStringError(First.size() > MostBytes ? First.substr(0, MostBytes) + "..."
                                                          : First);
}

llvm::Expected<std::string> readCaseText(StringRef Path) {
  // The limit is on the plain text, and CRLF could double it.
  return readText(Path, 2 * MaxCaseBytes);
}

/// Only a file is held to its version: a program in memory may gain any op.
static LogicalResult verifyVersion(ProgramOp Program) {
  WalkResult Walk = Program.walk([&](CaseOp Op) -> WalkResult {
    if (versionOf(Op) > Program.getVersion())
      return Op->emitOpError() << "needs version " << versionOf(Op) << " of the case format, found "
                               << Program.getVersion();
    return WalkResult::advance();
  });
  return failure(Walk.wasInterrupted());
}

static llvm::Expected<OwnedProgram> parsePlainCase(const std::string &Text, StringRef Name,
                                                   MLIRContext &Context) {
  if (llvm::Error Unfit = checkCaseText(Text, Name))
    return Unfit;
  Block Top;
  if (llvm::Error Malformed = captureDiagnostics(Context, [&] {
        // MLIR's lexer reads up to the string's terminating zero.
        return parseSourceString(Text, &Top, ParserConfig(&Context, /*verifyAfterParse=*/false),
                                 Name);
      }))
    return Malformed;
  if (Top.empty())
    return llvm::createStringError(Name + ": a case holds exactly one lane.program, found nothing");
  if (Operation *Other = isa<ProgramOp>(Top.front()) ? Top.front().getNextNode() : &Top.front())
    return llvm::createStringError(placeOf(Other->getLoc()) +
                                   "a case holds exactly one lane.program and no other op, found " +
                                   Other->getName().getStringRef());
  auto Program = cast<ProgramOp>(Top.front());
  Program->remove();
  OwnedProgram Owned(Program);
  if (llvm::Error Invalid = verifyCase(Program))
    return Invalid;
  if (llvm::Error TooNew = captureDiagnostics(Context, [&] { return verifyVersion(Program); }))
    return TooNew;
  return Owned;
}

llvm::Expected<OwnedProgram> parseCase(StringRef Text, StringRef Name, MLIRContext &Context) {
  llvm::Expected<OwnedProgram> Program = parsePlainCase(plainText(Text), Name, Context);
  const FileKind Kind = Program ? FileKind::Case : guessKind(Name, Text);
  if (Kind == FileKind::Case || Kind == FileKind::Unknown)
    return Program;
  llvm::consumeError(Program.takeError());
  return llvm::createStringError(Name + ": expected a case in the lane dialect, but " +
                                 adviceOn(Kind));
}

llvm::Expected<OwnedProgram> readCase(StringRef Path, MLIRContext &Context) {
  llvm::Expected<std::string> Text = readCaseText(Path);
  if (!Text)
    return Text.takeError();
  return parseCase(*Text, Path, Context);
}

llvm::Error verifyCase(ProgramOp Program) {
  return captureDiagnostics(*Program.getContext(), [&] {
    return success(succeeded(verifyCaseVocabulary(Program)) && succeeded(verify(Program)) &&
                   succeeded(verifyCaseRules(Program)));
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
    return hasCombiner(Op) ? WalkResult::skip() : WalkResult::advance();
  });
  return Size;
}

} // namespace lanesmith::lane
