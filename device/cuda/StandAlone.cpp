#include "device/cuda/StandAlone.h"

#include "device/cuda/Driver.h"
#include "device/launch/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace lanesmith {

#include "device/cuda/StandAlone.inc"

static StringRef opening(Verdict Seen) {
  switch (Seen) {
  case Verdict::Race:
    return "// This kernel has a race. Hardware may still give the right value: a race needs an\n"
           "// unlucky schedule to show.\n";
  case Verdict::BadAccess:
    return "// This kernel makes a bad access. Hardware may still give the right value: it checks\n"
           "// few addresses.\n";
  case Verdict::BarrierError:
    return "// This kernel misuses a barrier or a warp's mask. Hardware may still give the right\n"
           "// value.\n";
  case Verdict::Uninitialized:
    return "// This kernel uses a value that nothing wrote. Hardware may still give the right\n"
           "// value, by luck.\n";
  case Verdict::DeviceFault:
    return "// This kernel faults.\n";
  case Verdict::Timeout:
    return "// This kernel does not end.\n";
  default:
    return "// This kernel gives a wrong result.\n";
  }
}

/// A string literal of printable ASCII and tabs, whatever the text holds.
static std::string literal(StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream OS(Result);
  OS << '"';
  for (char C : Text)
    if (C == '\t')
      OS << C;
    else if (C == '?') // Two would start a trigraph.
      OS << "\\?";
    else
      OS.write_escaped({&C, 1});
  OS << '"';
  return Result;
}

/// Words as wide as the spans' elements, so that the numbers can be read off.
static std::vector<std::string> wordsOf(const Bytes &Contents, llvm::ArrayRef<NumberSpan> Spans) {
  std::vector<std::string> Words;
  uint64_t At = 0;
  auto TakeUpTo = [&](uint64_t End, NumberType Type) {
    for (const NumberFormat &F = NumberFormat::of(Type); At + F.Size <= End;) {
      uint64_t Value = F.load(Contents, At), Count = 0;
      for (; At + F.Size <= End && F.load(Contents, At) == Value; At += F.Size)
        ++Count;
      Words.push_back((Count > 1 ? llvm::utostr(Count) + "*" : "") +
                      llvm::utohexstr(Value, /*LowerCase=*/true, 2 * F.Size));
    }
  };
  auto TakeUntyped = [&](uint64_t End) {
    TakeUpTo(End, NumberType::S32);
    TakeUpTo(End, NumberType::S8);
  };
  for (const NumberSpan &S : Spans) {
    TakeUntyped(S.Offset);
    TakeUpTo(S.Offset + S.Count * NumberFormat::of(S.Type).Size, S.Type);
  }
  TakeUntyped(Contents.size());
  return Words;
}

static std::string encoded(const Bytes &Contents, llvm::ArrayRef<NumberSpan> Spans = {}) {
  constexpr size_t LineWidth = 76;
  std::vector<std::string> Lines(1);
  for (const std::string &Word : wordsOf(Contents, Spans)) {
    if (Lines.back().size() + Word.size() > LineWidth)
      Lines.emplace_back();
    Lines.back() += Word + " ";
  }
  return '"' + StringRef(llvm::join(Lines, "\"\n                  \"")).rtrim().str() + '"';
}

static void write(llvm::raw_ostream &OS, const Buffer &B) {
  auto Field = [&](StringRef Name, const std::optional<Bytes> &Contents) {
    OS << llvm::formatv("   /* {0,-8} */ {1},\n", Name,
                        Contents ? encoded(*Contents, B.Spans) : "nullptr");
  };
  OS << "  {" << literal(B.Name) << ",\n";
  Field("initial", B.Initial);
  Field("expected", B.Expected);
  Field("least", B.Least);
  Field("most", B.Most);
  OS << "   {";
  llvm::interleave(
      B.Spans, OS,
      [&](const NumberSpan &S) {
        const NumberFormat &F = NumberFormat::of(S.Type);
        OS << llvm::formatv("{{{0}, {1}, {2}, {3}, {4}}", literal(S.Name), S.Offset, S.Count,
                            F.Size, F.fractionBits());
      },
      ",\n    ");
  OS << "}},\n";
}

static void write(llvm::raw_ostream &OS, const TensorMapArgument &Tensor) {
  const TensorMap &Map = Tensor.Map;
  OS << llvm::formatv("{{{0}, {1}, nullptr, {{{2}, {3}, {4}, {5}, {6}", Tensor.Index, Map.Address,
                      Map.rank(), static_cast<int>(cuda::typeOf(Map)), +Map.Swizzle, +Map.FillsNan,
                      +Map.IsIm2col);
  auto List = [&](const auto &Numbers) {
    OS << ", {";
    llvm::interleaveComma(Numbers, OS, [&](auto Number) { OS << +Number; });
    OS << "}";
  };
  std::apply(
      [&](const auto &...Lists) { (List(Lists), ...); },
      std::tie(Map.Extents, Map.Strides, Map.Box, Map.Steps, Map.LowerCorner, Map.UpperCorner));
  OS << "}}";
}

static void write(llvm::raw_ostream &OS, const Kernel &K) {
  OS << "  {" << literal(K.Entry);
  for (Dim3 Shape : {K.Grid, K.Block, K.Cluster})
    OS << llvm::formatv(", {{{0}, {1}, {2}}", Shape.X, Shape.Y, Shape.Z);
  OS << ", " << K.DynamicSharedBytes << ", {";
  llvm::interleaveComma(K.Arguments, OS, [&](const Argument &A) {
    if (const auto *Pointer = std::get_if<BufferArgument>(&A))
      OS << "{" << Pointer->Index << ", " << Pointer->Offset << "}";
    else if (const auto *Tensor = std::get_if<TensorMapArgument>(&A))
      write(OS, *Tensor);
    else
      OS << "{-1, 0, " << encoded(std::get<Bytes>(A)) << "}";
  });
  OS << "}},\n";
}

std::string standAloneProgram(const Launch &L, Verdict Seen, const CarriedCubin &Cubin) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << opening(Seen) << Declarations << "\nstatic const char ptx[] =";
  for (StringRef Line : llvm::split(StringRef(L.Ptx).rtrim('\n'), '\n'))
    OS << "\n  " << literal((Line + "\n").str());
  OS << ";\n\nstatic const std::vector<Buffer> buffers = {\n";
  for (const Buffer &B : L.Buffers)
    write(OS, B);
  OS << "};\n\nstatic const std::vector<Kernel> kernels = {\n";
  for (const Kernel &K : L.Kernels)
    write(OS, K);
  OS << "};\n\nstatic const bool cubinFirst = " << (Cubin.ComesFirst ? "true" : "false")
     << ";\nstatic const char *const cubin = "
     << (Cubin.Image.empty() ? "nullptr" : encoded(Cubin.Image.vec()));
  OS << ";\n" << Harness;
  return Text;
}

} // namespace lanesmith
