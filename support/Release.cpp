#include "support/Release.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace lanesmith {

std::optional<Release> Release::parse(StringRef Text) {
  static constexpr std::pair<StringRef, Phase> Phases[] = {{"dev", Phase::Development},
                                                           {"a", Phase::Alpha},
                                                           {"b", Phase::Beta},
                                                           {"rc", Phase::Candidate},
                                                           {"post", Phase::Post}};
  Text = Text.split('+').first;
  Release Result;
  do {
    if (Text.consumeInteger(10, Result.Numbers.emplace_back()))
      return std::nullopt;
  } while (Text.size() > 1 && llvm::isDigit(Text[1]) && Text.consume_front("."));
  while (!Result.Numbers.empty() && Result.Numbers.back() == 0)
    Result.Numbers.pop_back();

  while (!Text.empty()) {
    Text.consume_front(".");
    const auto *Named = llvm::find_if(Phases, [&](auto &P) { return Text.consume_front(P.first); });
    uint64_t Number = 0;
    if (Named == std::end(Phases) || Text.consumeInteger(10, Number))
      return std::nullopt;
    Result.Suffixes.emplace_back(Named->second, Number);
  }
  Result.Suffixes.emplace_back(Phase::Final, 0);
  return Result;
}

} // namespace lanesmith
