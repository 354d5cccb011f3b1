#include "triage/Message.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace lanesmith {

constexpr size_t LongestMessage = 200, LongestInput = 50 * LongestMessage;

static std::string replaceAll(std::string Text, StringRef Pattern, StringRef With) {
  llvm::Regex Finder(Pattern);
  std::string Result;
  StringRef Rest = Text;
  for (llvm::SmallVector<StringRef> Match; Finder.match(Rest, &Match);
       Rest = Rest.substr(Match[0].end() - Rest.begin()))
    Result += (Rest.take_front(Match[0].begin() - Rest.begin()) + With).str();
  return Result + Rest.str();
}

/// Leaves "<>" of each type's parameters, however they nest.
static std::string withoutParameters(StringRef Text) {
  std::string Result;
  unsigned Depth = 0;
  for (auto [I, C] : llvm::enumerate(Text)) {
    char Before = I ? Text[I - 1] : ' ';
    if (C == '>' && Depth && Before != '-')
      --Depth;
    if (!Depth)
      Result += C;
    if (C == '<' && (Depth || llvm::isAlnum(Before)))
      ++Depth;
  }
  return Result;
}

/// Leaves "Name()" of each object that is printed with its fields, such as a layout.
static std::string withoutFields(StringRef Text) {
  const llvm::Regex Start(R"([A-Z][A-Za-z]*\((\(|[a-z_]+=))");
  std::string Result;
  for (llvm::SmallVector<StringRef> Match; Start.match(Text, &Match);) {
    Result += Text.take_front(Match[1].begin() - Text.begin());
    Text = Text.substr(Match[1].begin() - Text.begin());
    int Depth = 1;
    Text = Text.drop_until([&](char C) { return (Depth += (C == '(') - (C == ')')) == 0; });
  }
  return Result + Text.str();
}

/// A check's condition says where it is, as an assertion's does. What it goes on to print may be
/// any part of the program. A constant condition says nothing, so the text then stays.
static StringRef upToCondition(StringRef Message) {
  const size_t Check = Message.find("Check failed: ");
  const size_t End = std::min(Message.find(" is false:", Check), Message.find(") :", Check));
  if (End == StringRef::npos)
    return Message;
  const StringRef Head = Message.take_front(End + (Message[End] == ')'));
  return Head.ends_with(": (false)") || Head.ends_with(": (0)") ? Message : Head;
}

std::string withoutPlaces(StringRef Message) {
  std::string Text = Message.take_front(LongestInput).str();
  for (StringRef Pattern : {R"(loc\([^)]*\)+:? *)", R"([^ "'(]*/)",
                            R"([^ "'(]+\.(mlir|ttgir|ttir|ptx)(:[0-9]+|, line [0-9]+)+[:;]? *)",
                            "[^ ]+, line [0-9]+; *"})
    Text = replaceAll(Text, Pattern, "");
  return StringRef(replaceAll(Text, "[[:space:]]+", " ")).trim().str();
}

std::string normalisedMessage(StringRef Message) {
  std::string Text = withoutPlaces(
      withoutFields(withoutParameters(upToCondition(Message.take_front(LongestInput)))));
  for (auto [Pattern, With] : std::initializer_list<std::pair<StringRef, StringRef>>{
           {"[%@][A-Za-z0-9_#]+", "%"},
           {"'(register|lane|warp|block)'", "'N'"},
           // A number's type, as a C++ compiler quotes it.
           {R"re( \(aka "[^"]*"\))re", ""},
           {R"("[a-z_: ]*(char|short|int|long|half|float|double)[0-9]*(_t)?")", "N"},
           {"0x[0-9a-fA-F]+|(bf|[fiu])(1|8|16|32|64)|[0-9]+", "N"},
           // The suffix that makes a name unique.
           {"N(_N)+", "N"}})
    Text = replaceAll(Text, Pattern, With);
  return StringRef(Text).take_front(LongestMessage).rtrim().str();
}

StringRef compilerMessage(const Problem &P) {
  auto Tells = [](StringRef Line) {
    return llvm::Regex("assert|unreachable|llvm error|check failed|fatal", llvm::Regex::IgnoreCase)
        .match(Line);
  };
  if (P.Kind != Verdict::CompileError && P.Kind != Verdict::CompileCrash)
    return "";
  if (P.Kind == Verdict::CompileError || Tells(P.Summary) ||
      !llvm::Regex("(signal|exit status) [0-9]+").match(P.Summary))
    return P.Summary;
  for (StringRef Line : llvm::split(P.Detail, '\n'))
    if (Tells(Line))
      return Line;
  return "";
}

bool namesItsFunction(const Problem &P) {
  return compilerMessage(P).split(':').first.contains(" raised in ");
}

} // namespace lanesmith
