#include "corpus/Symptom.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace lanesmith {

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

std::string normalisedMessage(StringRef Message) {
  constexpr size_t Longest = 200;
  std::string Text = withoutParameters(Message.take_front(50 * Longest));
  for (auto [Pattern, With] : std::initializer_list<std::pair<StringRef, StringRef>>{
           {R"(loc\([^)]*\)+:? *)", ""},
           {R"([^ "'(]*/)", ""},
           {R"([^ "'(]+\.(mlir|ttgir|ttir|ptx)(:[0-9]+|, line [0-9]+)+[:;]? *)", ""},
           {"[^ ]+, line [0-9]+; *", ""},
           {"[%@][A-Za-z0-9_#]+", "%"},
           {"'(register|lane|warp|block)'", "'N'"},
           {"0x[0-9a-fA-F]+|(bf|[fiu])(1|8|16|32|64)|[0-9]+", "N"},
           {"[[:space:]]+", " "}})
    Text = replaceAll(Text, Pattern, With);
  return StringRef(Text).trim().take_front(Longest).str();
}

/// A crash that only names its signal may have left an assertion in its log.
static std::string messageOf(const Problem &P) {
  auto Tells = [](StringRef Line) {
    return llvm::Regex("assert|unreachable|llvm error|check failed|fatal", llvm::Regex::IgnoreCase)
        .match(Line);
  };
  if (P.Kind == Verdict::CompileError || Tells(P.Summary) ||
      !llvm::Regex("(signal|exit status) [0-9]+").match(P.Summary))
    return normalisedMessage(P.Summary);
  for (StringRef Line : llvm::split(P.Detail, '\n'))
    if (Tells(Line))
      return normalisedMessage(Line);
  return "";
}

static Symptom::Calls crossingOf(const RaceSite &Race) {
  using enum Symptom::Calls;
  const std::vector<StackFrame> &First = Race.First.Stack, &Second = Race.Second.Stack;
  auto [A, B] = std::ranges::mismatch(First, Second, {}, &StackFrame::Line, &StackFrame::Line);
  bool FromCall = First.end() - A > 1, ToCall = Second.end() - B > 1;
  return FromCall ? (ToCall ? Between : OutOf) : ToCall ? Into : None;
}

static Symptom symptomOf(const Problem &P) {
  Symptom S{P.Kind};
  if (P.Kind == Verdict::CompileCrash || P.Kind == Verdict::CompileError)
    S.Message = messageOf(P);
  if (const std::optional<RaceSite> &Race = P.Race) {
    S.Crossing = crossingOf(*Race);
    S.IsWithinWarp = Race->First.Cta == Race->Second.Cta && Race->First.Warp == Race->Second.Warp;
    S.CountsOnLockstep = S.IsWithinWarp && (Race->First.Volatile || Race->Second.Volatile) &&
                         S.Crossing == Symptom::Calls::None;
    const std::vector<StackFrame> &First = Race->First.Stack, &Second = Race->Second.Stack;
    if (Race->First.Cta == Race->Second.Cta && !First.empty() && !Second.empty() &&
        First.back().Function == Second.back().Function)
      S.Lines = std::minmax(First.back().Line, Second.back().Line);
  }
  return S;
}

std::vector<Symptom> Symptom::allOf(const std::vector<Problem> &Problems) {
  // The simulator keeps a converged warp in lockstep, so a race that counts on that is the cause of
  // nothing else, and must hide nothing else.
  auto Each = llvm::map_to_vector<1>(Problems, symptomOf);
  Verdict Kind = Verdict::Pass;
  for (const Symptom &S : Each)
    Kind = S.CountsOnLockstep ? Kind : std::min(Kind, S.Kind);

  std::vector<Symptom> All;
  for (Symptom &S : Each) {
    if (!S.CountsOnLockstep && (S.Kind != Kind || !isFailure(Kind)))
      continue;
    auto Same = llvm::find_if(All, [&](const Symptom &Seen) { return Seen.str() == S.str(); });
    if (Same == All.end())
      All.push_back(std::move(S));
    else if (Same->IsWithinWarp && !S.IsWithinWarp)
      *Same = std::move(S);
  }
  auto Lockstep = std::ranges::find_if(All, &Symptom::CountsOnLockstep);
  if (Lockstep != All.end())
    std::rotate(Lockstep, Lockstep + 1, All.end());
  return All;
}

static bool hasWarpBarrier(StringRef Ptx, std::pair<uint32_t, uint32_t> Lines) {
  uint32_t Number = 1;
  for (StringRef Line : llvm::split(Ptx, '\n')) {
    if (Number > Lines.first && Number < Lines.second && Line.contains("bar.warp.sync"))
      return true;
    ++Number;
  }
  return false;
}

std::optional<Symptom> Symptom::shownIn(const std::vector<Problem> &Problems, StringRef Ptx) const {
  const bool HasNone = !Ptx.empty() && !llvm::Regex("(ld|st|matrix)[.a-z0-9]*\\.shared").match(Ptx);
  if (IsWithoutSharedMemory && !HasNone)
    return std::nullopt;
  for (Symptom &S : allOf(Problems)) {
    if (S.CountsOnLockstep && !CountsOnLockstep)
      continue;
    // Once one of two calls is inlined, a race between them enters or leaves the other.
    bool SameCalls = S.Crossing == Crossing || MayWorsen ||
                     (Crossing == Calls::Between && S.Crossing != Calls::None);
    bool IsWorse = MayWorsen && S.Kind < Kind && (S.isOfData() || S.Kind == Verdict::BadAccess);
    // Threads that store copies of an element race only because one copy is wrong.
    bool IsItsSource =
        MayWorsen && Lines.first && Lines.first == Lines.second && S.isOfData() && S.Kind != Kind;
    if (IsWorse || IsItsSource ||
        (S.Kind == Kind && S.Message == Message && SameCalls &&
         (IsWithinWarp || !S.IsWithinWarp))) {
      S.MayWorsen = MayWorsen;
      S.IsWithoutSharedMemory = HasNone && S.Kind == Verdict::WrongResult;
      S.IsPastWarpBarrier = !S.IsWithinWarp && hasWarpBarrier(Ptx, S.Lines);
      return std::move(S);
    }
  }
  return std::nullopt;
}

std::string Symptom::str() const {
  constexpr std::array Phrases = {"", " into a call", " out of a call", " between calls"};
  return verdictName(Kind).str() + Phrases[static_cast<unsigned>(Crossing)] +
         (CountsOnLockstep ? " that counts on lockstep" : "") +
         (Message.empty() ? "" : ": " + Message);
}

bool Symptom::isConclusive() const {
  return CountsOnLockstep || (Kind == Verdict::CompileCrash && !Message.empty()) ||
         StringRef(Message).split(':').first.contains(" raised in ");
}

std::string Symptom::family() const { return isOfData() && !CountsOnLockstep ? "data" : str(); }

} // namespace lanesmith
