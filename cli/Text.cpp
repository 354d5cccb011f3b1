#include "cli/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

std::string indentLines(llvm::StringRef Text, unsigned Spaces) {
  std::string Result;
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    Result.append(Line.empty() ? 0 : Spaces, ' ').append(Line).push_back('\n');
    Text = Rest;
  }
  return Result;
}

std::string counted(uint64_t Count, llvm::StringRef One, llvm::StringRef Many) {
  return llvm::formatv("{0} {1}", Count, Count == 1 ? One : Many);
}

std::string suggestion(llvm::StringRef Given, llvm::ArrayRef<std::string> Known) {
  constexpr unsigned MaxEdits = 2;
  auto Distance = [&](llvm::StringRef Candidate) {
    bool Abbreviates = Given.ltrim('-').size() > MaxEdits && Candidate.starts_with(Given);
    return Abbreviates ? 1 : Given.edit_distance_insensitive(Candidate, true, MaxEdits);
  };
  const std::string *Best = llvm::min_element(
      Known, [&](llvm::StringRef A, llvm::StringRef B) { return Distance(A) < Distance(B); });
  if (Best == Known.end() || Distance(*Best) > MaxEdits)
    return "";
  return "; did you mean '" + *Best + "'?";
}

} // namespace lanesmith
