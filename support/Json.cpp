#include "support/Json.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace json = llvm::json;

namespace lanesmith {

/// What people and other languages write where JSON does not allow it.
static llvm::StringRef habitAt(llvm::StringRef Rest, bool IsOutside) {
  if (Rest.starts_with("//") || Rest.starts_with("/*") || Rest.starts_with("#"))
    return "JSON has no comments";
  if (Rest.starts_with("```"))
    return "a Markdown fence is no part of JSON";
  if (IsOutside)
    return "";
  if (Rest.starts_with("'"))
    return "JSON's strings stand in double quotes";
  if (Rest.starts_with("NaN") || Rest.starts_with("Infinity"))
    return "JSON has no NaN or Infinity";
  if (Rest.consume_front(",") && (Rest.ltrim().starts_with("]") || Rest.ltrim().starts_with("}")))
    return "JSON allows no comma before a closing bracket";
  return "";
}

/// Leaves every other fault to the parser.
static llvm::Error checkStructure(llvm::StringRef Text, unsigned MostDepth) {
  std::vector<llvm::StringSet<>> Keys;
  llvm::StringRef LastString;
  for (size_t I = 0; I < Text.size(); ++I) {
    auto Fail = [&](const llvm::Twine &Cause) {
      return llvm::createStringError("line " + llvm::Twine(Text.take_front(I).count('\n') + 1) +
                                     ": " + Cause);
    };
    const char C = Text[I];
    if (C == '"') {
      const size_t Start = I++;
      for (; I < Text.size() && Text[I] != '"'; ++I)
        I += Text[I] == '\\';
      LastString = Text.slice(Start, I + 1);
    } else if (C == '[' || C == '{') {
      Keys.emplace_back();
      if (Keys.size() > MostDepth)
        return Fail(llvm::formatv("nested more than {0} levels deep", MostDepth));
    } else if ((C == ']' || C == '}') && !Keys.empty()) {
      Keys.pop_back();
    } else if (C == ':' && !Keys.empty()) {
      // Escapes can spell one key in two ways.
      std::optional<json::Value> Key =
          llvm::expectedToOptional(json::parse(std::exchange(LastString, "")));
      if (Key && !Keys.back().insert(*Key->getAsString()).second)
        return Fail(llvm::formatv("the key {0} is given twice", *Key));
    } else if (llvm::StringRef Habit = habitAt(Text.drop_front(I), Keys.empty()); !Habit.empty()) {
      return Fail(Habit);
    }
  }
  return llvm::Error::success();
}

llvm::Expected<json::Value> parseJson(llvm::StringRef Text, unsigned MostDepth) {
  if (llvm::Error Unfit = checkStructure(Text, MostDepth))
    return Unfit;
  return json::parse(Text);
}

} // namespace lanesmith
