#include "device/simulator/ops/Runtime.h"

#include "device/simulator/machine/Transfer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// The size of CUDA's own buffer, unless a program sets another.
constexpr size_t MaxPrintedBytes = 1 << 20;
constexpr size_t MaxStringBytes = 1 << 16;
constexpr int MaxFieldWidth = 4096;

/// One thread's call. What it cannot read is reported, and counts as zero.
class RuntimeCall {
public:
  RuntimeCall(Warp &W, const CallSite &Site, unsigned Lane, const char *Name)
      : W(W), Site(Site), Lane(Lane), Name(Name) {}

  uint64_t argument(unsigned Index) {
    FrameSpan Span = Site.Arguments[Index];
    return known(W.read({Span.Slot, Bank::Frame, static_cast<uint8_t>(4 * Span.Words)}, Lane));
  }

  uint64_t load(uint64_t Address, unsigned Size) {
    std::optional<Location> At = locate(W, {.Reads = true}, Address, Size);
    if (At && Address % Size == 0)
      return known(readDatum(W, *At, Lane, At->Offset, Size));
    W.M->Reports.badAccess(Twine("by ") + Name + " at a bad address", witness(), Address);
    return 0;
  }

  std::string string(uint64_t Address, size_t Longest = MaxStringBytes) {
    if (Address == 0)
      return "(null)";
    std::string Text;
    while (char Next = Text.size() < Longest ? load(Address++, 1) : 0)
      Text += Next;
    return Text;
  }

  Witness witness() const { return {W.site(), W.Id, laneBit(Lane)}; }

private:
  uint64_t known(const Datum &D) {
    if (D.Unknown)
      W.M->Reports.unknownUse(Name, witness(), D.Origin, /*StopsRun=*/false);
    return D.Unknown ? 0 : D.Value;
  }

  Warp &W;
  const CallSite &Site;
  unsigned Lane;
  const char *Name;
};

/// Formats as `printf` does. The values lie in memory one after another, each aligned to its size.
class Formatter {
public:
  Formatter(RuntimeCall &Call, uint64_t Values, std::string &Text)
      : Call(Call), Next(Values), Out(Text) {}

  /// Returns how many values it took.
  unsigned print(StringRef Format) {
    for (Rest = Format; !Rest.empty() && Out.str().size() <= MaxPrintedBytes;) {
      Out << takeWhile([](char C) { return C != '%'; });
      if (Rest.consume_front("%%"))
        Out << '%';
      else if (!Rest.empty())
        convert();
    }
    return Taken;
  }

private:
  StringRef takeWhile(function_ref<bool(char)> Belongs) {
    StringRef Run = Rest.take_while(Belongs);
    Rest = Rest.drop_front(Run.size());
    return Run;
  }

  uint64_t value(unsigned Size) {
    ++Taken;
    Next = alignTo(Next, Size) + Size;
    return Call.load(Next - Size, Size);
  }

  int number() {
    int64_t Value = 0;
    if (Rest.consume_front("*"))
      Value = static_cast<int32_t>(value(4));
    else
      takeWhile(isDigit).getAsInteger(10, Value);
    return std::clamp<int64_t>(Value, -MaxFieldWidth, MaxFieldWidth);
  }

  void convert() {
    StringRef Whole = Rest;
    Rest = Rest.drop_front();
    std::string Spec =
        ("%" + takeWhile([](char C) { return StringRef("-+ #0").contains(C); })).str();
    int Width = number(), Precision = Rest.consume_front(".") ? number() : -1;
    StringRef Length = takeWhile([](char C) { return StringRef("hlzjt").contains(C); });
    char Kind = Rest.empty() ? '%' : Rest.front();
    Rest = Rest.substr(1);
    auto Print = [&](const Twine &Conversion, auto Value) {
      Out << format((Spec + "*.*" + Conversion).str().c_str(), Width, Precision, Value);
    };

    if (StringRef("diouxX").contains(Kind)) {
      unsigned Bits = Length.empty() ? 32 : Length == "h" ? 16 : Length == "hh" ? 8 : 64;
      uint64_t Value = value(std::max(Bits / 8, 4U)) & maxUIntN(Bits);
      Print("ll" + Twine(Kind),
            static_cast<long long>(Kind == 'd' || Kind == 'i' ? SignExtend64(Value, Bits) : Value));
    } else if (StringRef("fFeEgGaA").contains(Kind)) {
      Print(Twine(Kind), std::bit_cast<double>(value(8)));
    } else if (Kind == 's') {
      Print("s", Call.string(value(8), Precision < 0 ? MaxStringBytes : Precision).c_str());
    } else if (Kind == 'c' || Kind == 'p') {
      Precision = -1;
      Print("s", (Kind == 'c' ? std::string(1, static_cast<char>(value(4)))
                              : "0x" + utohexstr(value(8), /*LowerCase=*/true))
                     .c_str());
    } else {
      Out << Whole.drop_back(Rest.size());
    }
  }

  RuntimeCall &Call;
  uint64_t Next;
  raw_string_ostream Out;
  StringRef Rest;
  unsigned Taken = 0;
};

void print(Warp &W, const CallSite &Site, unsigned Lane) {
  RuntimeCall Call(W, Site, Lane, "printf");
  uint64_t Format = Call.argument(0);
  std::string Text, &Printed = W.M->Printed;
  uint32_t Taken = Format ? Formatter(Call, Call.argument(1), Text).print(Call.string(Format)) : -1;
  if (Printed.size() <= MaxPrintedBytes) {
    Printed += Text;
    if (Printed.size() > MaxPrintedBytes)
      Printed.replace(MaxPrintedBytes, std::string::npos, "\n[the rest is not shown]\n");
  }
  for (FrameSpan Result : Site.Results)
    W.write({Result.Slot, Bank::Frame}, Lane, {Taken});
}

void failAssertion(Warp &W, const CallSite &Site, LaneMask Lanes) {
  RuntimeCall Call(W, Site, firstLane(Lanes), "assert");
  auto Text = [&](unsigned Index) {
    std::string Line = Call.string(Call.argument(Index));
    std::ranges::replace(Line, '\n', ' ');
    return Line;
  };
  std::string Condition = Text(0), File = Text(1), Function = Text(3);
  W.M->stop(Verdict::DeviceFault, "assertion failed: " + Condition, Call.witness(),
            formatv("at {0}:{1}, in {2}", File, Call.argument(2), Function));
}

bool hasWords(ArrayRef<FrameSpan> Spans, ArrayRef<uint32_t> Words) {
  return equal(Spans, Words, [](FrameSpan Span, uint32_t Count) { return Span.Words == Count; });
}

} // namespace

bool callRuntime(Warp &W, const CallSite &Site, StringRef Callee, LaneMask Lanes) {
  if (Callee == "vprintf" && hasWords(Site.Arguments, {2, 2}) &&
      (Site.Results.empty() || hasWords(Site.Results, {1}))) {
    for (unsigned Lane : LanesOf(Lanes))
      print(W, Site, Lane);
    return true;
  }
  if (Callee != "__assertfail" || !hasWords(Site.Arguments, {2, 2, 1, 2, 2}))
    return false;
  failAssertion(W, Site, Lanes);
  return true;
}

} // namespace lanesmith::sim
