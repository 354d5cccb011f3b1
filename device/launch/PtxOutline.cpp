#include "device/launch/PtxOutline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using llvm::StringRef;

namespace lanesmith {

StringRef takePtxToken(StringRef &Text) {
  while (true) {
    Text = Text.drop_while(llvm::isSpace);
    if (Text.starts_with("//") || Text.starts_with("#"))
      Text = Text.split('\n').second;
    else if (Text.consume_front("/*"))
      Text = Text.split("*/").second;
    else
      break;
  }
  auto IsInName = [](char C) { return llvm::isAlnum(C) || C == '_' || C == '$' || C == '%'; };
  size_t Size = 1;
  if (Text.starts_with("\"")) {
    while (Size < Text.size() && Text[Size] != '"' && Text[Size] != '\n')
      Size += Text[Size] == '\\' ? 2 : 1;
    ++Size;
  } else if (!Text.empty() && (Text.front() == '.' || IsInName(Text.front()))) {
    Size += Text.drop_front().take_while(IsInName).size();
  }
  StringRef Token = Text.take_front(Size);
  Text = Text.substr(Size);
  return Token;
}

namespace {

class OutlineReader {
public:
  explicit OutlineReader(StringRef Ptx) : Rest(Ptx) { advance(); }

  std::optional<PtxOutline> read() && {
    if (!take(".version"))
      return std::nullopt;
    while (!Token.empty()) {
      if (take(".entry"))
        readEntry();
      else if (take(".extern"))
        readExtern();
      else if (Token == "{")
        OtherBlocks.push_back(takeBlock());
      else
        advance();
    }
    if (IsMalformed)
      return std::nullopt;
    for (StringRef Array : SharedArrays) {
      auto NamesIt = [&](StringRef Body) { return hasToken(Body, Array); };
      const bool InFunction = llvm::any_of(OtherBlocks, NamesIt);
      for (auto [Entry, Body] : llvm::zip_equal(Result.Entries, Bodies))
        if (Entry.DynamicSharedArray.empty() && (InFunction || NamesIt(Body)))
          Entry.DynamicSharedArray = Array;
    }
    return std::move(Result);
  }

private:
  static bool hasToken(StringRef Text, StringRef Wanted) {
    if (!Text.contains(Wanted))
      return false;
    while (!Text.empty())
      if (takePtxToken(Text) == Wanted)
        return true;
    return false;
  }

  StringRef advance() { return std::exchange(Token, takePtxToken(Rest)); }

  bool take(StringRef Wanted) {
    if (Token != Wanted)
      return false;
    advance();
    return true;
  }

  uint32_t takeNumber() {
    uint32_t Value = 0;
    IsMalformed |= advance().rtrim('U').getAsInteger(0, Value);
    return Value;
  }

  StringRef takeBlock() {
    const StringRef From = Rest;
    unsigned Depth = 0;
    do {
      IsMalformed |= Token.empty();
      Depth += (Token == "{") - (Token == "}");
      // Bodies are most of a module, and in them only braces, strings and comments matter.
      if (Depth != 0)
        Rest = Rest.drop_until(
            [](char C) { return C == '{' || C == '}' || C == '"' || C == '/' || C == '#'; });
    } while (!advance().empty() && Depth != 0);
    return From.drop_back(Rest.size());
  }

  /// Reads `.align 8 .b8 name[16]`.
  PtxOutline::Parameter takeVariable() {
    uint64_t Bits = 0;
    while (Token.starts_with(".")) {
      StringRef Word = advance();
      if (unsigned Width = 0; Word == ".align")
        takeNumber();
      else if (Word == ".f16x2")
        Bits = 32;
      else if (Word.size() > 2 && StringRef("bfsu").contains(Word[1]) &&
               llvm::to_integer(Word.drop_front(2), Width, 10))
        Bits = Width;
    }
    PtxOutline::Parameter Variable{advance(), Bits / 8};
    while (take("[")) {
      if (Token != "]")
        Variable.Bytes = llvm::SaturatingMultiply<uint64_t>(Variable.Bytes, takeNumber());
      IsMalformed |= !take("]");
    }
    return Variable;
  }

  void readExtern() {
    if (take(".shared"))
      SharedArrays.push_back(takeVariable().Name);
  }

  void readEntry() {
    PtxOutline::Entry Entry{advance()};
    if (take("(") && !take(")")) {
      do
        Entry.Parameters.push_back(takeVariable());
      while (take(","));
      IsMalformed |= !take(")");
    }
    while (!Token.empty() && Token != "{" && Token != ";") {
      if (take(".reqnctapercluster"))
        Entry.RequiredCluster = {takeNumber(), take(",") ? takeNumber() : 1,
                                 take(",") ? takeNumber() : 1};
      else if (advance() == ".pragma")
        while (!Token.empty() && advance() != ";")
          ;
    }
    // It may be only a declaration.
    if (take(";"))
      return;
    IsMalformed |= Entry.RequiredCluster && Entry.RequiredCluster->volume() == 0;
    Result.Entries.push_back(std::move(Entry));
    Bodies.push_back(takeBlock());
  }

  StringRef Rest, Token;
  bool IsMalformed = false;
  PtxOutline Result;
  std::vector<StringRef> Bodies, OtherBlocks, SharedArrays;
};

} // namespace

std::optional<PtxOutline> PtxOutline::of(StringRef Ptx) { return OutlineReader(Ptx).read(); }

const PtxOutline::Entry *PtxOutline::find(StringRef Name) const {
  auto Found = std::ranges::find(Entries, Name, &Entry::Name);
  return Found == Entries.end() ? nullptr : &*Found;
}

} // namespace lanesmith
