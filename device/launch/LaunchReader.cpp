#include "device/launch/LaunchFile.h"

#include "device/launch/Numbers.h"
#include "device/launch/SavedPtx.h"
#include "support/FileKind.h"
#include "support/Json.h"
#include "support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lanesmith {
namespace {

/// Asks for the size first, so that a huge file is never read and a pipe never waited for.
Expected<std::string> readFile(StringRef Path, uint64_t MinBytes, uint64_t MaxBytes) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return createStringError(Path + ": " + Code.message());
  if (!sys::fs::is_regular_file(Status))
    return createStringError(Path + (sys::fs::is_directory(Status)
                                         ? ": expected a file, found a folder"
                                         : ": not a regular file"));
  auto Mismatch = [&](uint64_t Found) {
    return createStringError(formatv("{0}: expected {1}{2} bytes, found {3}", Path,
                                     MinBytes == MaxBytes ? "" : "at most ", MaxBytes, Found));
  };
  if (Status.getSize() > MaxBytes)
    return Mismatch(Status.getSize());
  Expected<std::string> Contents = readBytes(Path, MaxBytes);
  if (Contents && Contents->size() < MinBytes)
    return Mismatch(Contents->size());
  return Contents;
}

/// JSON has one kind of number, and many writers give 1.0 or 1e3 for a whole one. Past 2^53 such a
/// spelling may have been rounded, and is refused.
std::optional<uint64_t> naturalNumber(const json::Value &Value) {
  constexpr int64_t MostExact = int64_t{1} << 53;
  if (std::optional<int64_t> Whole = Value.getAsInteger();
      Whole && *Whole >= 0 && *Whole < MostExact)
    return *Whole;
  return Value.getAsUINT64();
}

Bytes littleEndian(uint64_t Value, unsigned Width) {
  Bytes Result(Width / 8);
  for (auto [Index, Byte] : enumerate(Result))
    Byte = Value >> (8 * Index);
  return Result;
}

/// A JSON value, which may be absent, and the way to it from the root.
struct Node {
  const json::Value *Value;
  std::string Place;

  explicit operator bool() const { return Value != nullptr; }

  Node field(StringRef Key) const {
    const json::Object *Object = Value ? Value->getAsObject() : nullptr;
    return {Object ? Object->get(Key) : nullptr, Place + (Place.empty() ? "" : ".") + Key.str()};
  }
};

/// Keeps the first complaint and from then on reads no file and allocates no buffer, so that each
/// step can return a harmless value instead of an error.
class LaunchReader {
public:
  explicit LaunchReader(StringRef Path) : Path(Path) {}

  Expected<Launch> read(const json::Value &Document) {
    Node Root{&Document, ""};
    if (Node Version = Root.field("version");
        Version && integer(Version, 1, UINT32_MAX) > LaunchFileVersion)
      complain(Version, formatv("this lanesmith reads versions up to {0}", LaunchFileVersion));

    Node Kernels = Root.field("kernels");
    if (Kernels)
      allowFields(Root, {"version", "ptx", "ptx_name", "buffers", "kernels"});
    else
      allowFields(Root, {"version", "ptx", "ptx_name", "buffers", "entry", "grid", "block",
                         "cluster", "shared", "args"});

    for (const Node &Declaration : elements(Root.field("buffers")))
      addBuffer(Declaration);
    for (const Node &Stage : elements(Kernels)) {
      allowFields(Stage, {"entry", "grid", "block", "cluster", "shared", "args"});
      addKernel(Stage);
    }
    if (!Kernels)
      addKernel(Root);
    else if (Result.Kernels.empty())
      complain(Kernels, "expected at least one kernel");
    readPtx(Root);

    if (Complaint)
      return createStringError(Path + ": " + *Complaint);
    return std::move(Result);
  }

  Expected<TensorMapArgument> readTensorMap(BufferArgument Start, const json::Value &Fields) {
    TensorMapArgument Given = tensorMap(Start, {&Fields, "tensor_map"});
    if (Complaint)
      return createStringError(*Complaint);
    return Given;
  }

private:
  void complain(const Node &At, const Twine &Cause) {
    if (!Complaint)
      Complaint = (At.Place + (At.Place.empty() ? "" : ": ") + Cause).str();
  }

  void mismatch(const Node &At, const Twine &Wanted) {
    constexpr size_t Longest = 40;
    std::string Found = At ? formatv("{0}", *At.Value).str() : "nothing";
    if (Found.size() > Longest)
      Found = Found.substr(0, Longest) + "...";
    complain(At, "expected " + Wanted + ", found " + Found);
  }

  /// A misspelt `expect` would otherwise turn a failing launch into a pass.
  void allowFields(const Node &At, ArrayRef<StringRef> Known) {
    const json::Object *Object = At.Value->getAsObject();
    if (!Object)
      return mismatch(At, "an object");
    for (const json::Object::value_type *Field : json::sortedElements(*Object))
      if (!is_contained(Known, StringRef(Field->first)))
        complain(At.field(Field->first), "unknown field; expected one of " + join(Known, ", "));
  }

  std::vector<Node> elements(const Node &At) {
    std::vector<Node> Elements;
    if (!At)
      return Elements;
    if (const json::Array *Array = At.Value->getAsArray())
      for (const json::Value &Element : *Array)
        Elements.push_back({&Element, At.Place + "[" + utostr(Elements.size()) + "]"});
    else
      mismatch(At, "an array");
    return Elements;
  }

  uint64_t integer(const Node &At, uint64_t Min, uint64_t Max) {
    std::optional<uint64_t> Value = At ? naturalNumber(*At.Value) : std::nullopt;
    if (Value && *Value >= Min && *Value <= Max)
      return *Value;
    mismatch(At, formatv("an integer from {0} to {1}", Min, Max));
    return Min;
  }

  StringRef text(const Node &At) {
    if (std::optional<StringRef> Value = At ? At.Value->getAsString() : std::nullopt)
      return *Value;
    mismatch(At, "a string");
    return "";
  }

  bool flag(const Node &At) {
    if (At && !At.Value->getAsBoolean())
      mismatch(At, "true or false");
    return At && At.Value->getAsBoolean().value_or(false);
  }

  Dim3 shape(const Node &At, uint64_t MaxVolume, StringRef Unit) {
    std::vector<Node> Extents = At && At.Value->getAsNumber() ? std::vector{At} : elements(At);
    if (Extents.empty() || Extents.size() > 3) {
      mismatch(At, "an array of one to three extents");
      return {};
    }
    auto Extent = [&](size_t I) -> uint32_t {
      return I < Extents.size() ? integer(Extents[I], 1, MaxVolume) : 1;
    };
    Dim3 Shape{Extent(0), Extent(1), Extent(2)};
    if (Shape.volume() > MaxVolume)
      complain(At, formatv("expected at most {0} {1}, found {2}", MaxVolume, Unit, Shape.volume()));
    return Shape;
  }

  std::string pathOf(const Node &Name) {
    SmallString<256> FullPath = text(Name);
    if (sys::path::is_relative(FullPath)) {
      FullPath = sys::path::parent_path(Path);
      sys::path::append(FullPath, text(Name));
    }
    return FullPath.str().str();
  }

  /// Empty after a complaint.
  std::string orComplain(const Node &At, Expected<std::string> Contents) {
    if (Contents)
      return std::move(*Contents);
    complain(At, toString(Contents.takeError()));
    return "";
  }

  std::string file(const Node &Name, uint64_t MinBytes, uint64_t MaxBytes) {
    const std::string FullPath = pathOf(Name);
    return Complaint ? "" : orComplain(Name, readFile(FullPath, MinBytes, MaxBytes));
  }

  Bytes binaryFile(const Node &Name, uint64_t Size) {
    return arrayRefFromStringRef(file(Name, Size, Size)).vec();
  }

  void readPtx(const Node &Root) {
    Node Name = Root.field("ptx_name"), Ptx = Root.field("ptx");
    Result.PtxName = text(Name ? Name : Ptx);
    const std::string Contents = file(Ptx, 0, LaunchLimits::PtxBytes);
    if (!Complaint)
      Result.Ptx = orComplain(Ptx, moduleIn(pathOf(Ptx), Contents, Result.Kernels));
  }

  unsigned addBuffer(const Node &At) {
    allowFields(At, {"name", "bytes", "init", "fill", "expect", "spans", "least", "most",
                     "temporary", "gaps"});
    Node Name = At.field("name"), Init = At.field("init"), Fill = At.field("fill");
    uint64_t Size = integer(At.field("bytes"), 0, LaunchLimits::TotalBufferBytes);
    TotalBytes += Size;
    if (TotalBytes > LaunchLimits::TotalBufferBytes)
      complain(At, formatv("the buffers together may hold at most {0} bytes",
                           LaunchLimits::TotalBufferBytes));

    Buffer &B = Result.Buffers.emplace_back();
    B.Name = Name ? text(Name) : At.Place;
    B.Temporary = flag(At.field("temporary"));
    if (Init && Fill)
      complain(At, "expected either init or fill, found both");
    if (!Init && !Fill && !B.Temporary)
      complain(At, "expected init, fill or temporary, to say what the buffer starts as");
    uint8_t Pattern = Fill ? integer(Fill, 0, UINT8_MAX) : 0;
    if (!Complaint)
      B.Initial = Init ? binaryFile(Init, Size) : Bytes(Size, Pattern);
    if (Node Expect = At.field("expect"))
      B.Expected = binaryFile(Expect, Size);
    readSpans(At, B);
    readBounds(At, B);
    readGaps(At, B);
    return Result.Buffers.size() - 1;
  }

  void readSpans(const Node &At, Buffer &B) {
    if (At.field("spans") && !B.Expected)
      complain(At, "expected expect, since there are spans to compare");
    uint64_t End = 0;
    for (const Node &Part : elements(At.field("spans"))) {
      allowFields(Part, {"name", "type", "offset", "count"});
      Node Name = Part.field("name"), Type = Part.field("type");
      ArrayRef<NumberFormat> Formats = NumberFormat::all();
      const auto *Format = std::ranges::find(Formats, text(Type), &NumberFormat::Name);
      if (Format == Formats.end())
        return mismatch(Type,
                        "one of " + join(map_range(Formats, [](auto &F) { return F.Name; }), ", "));
      uint64_t Offset = integer(Part.field("offset"), End, B.Initial.size());
      uint64_t Count = integer(Part.field("count"), 0, (B.Initial.size() - Offset) / Format->Size);
      B.Spans.push_back({Name ? text(Name).str() : Part.Place, Format->Type, Offset, Count});
      End = Offset + Count * Format->Size;
    }
  }

  void readBounds(const Node &At, Buffer &B) {
    if (!At.field("least") && !At.field("most"))
      return;
    if (B.Spans.empty())
      complain(At, "expected spans, to say which numbers least and most bound");
    B.Least = binaryFile(At.field("least"), B.Initial.size());
    B.Most = binaryFile(At.field("most"), B.Initial.size());
    for (const NumberSpan &S : B.Spans) {
      const NumberFormat &F = NumberFormat::of(S.Type);
      for (uint64_t I = 0, Offset = S.Offset; I < S.Count && !Complaint; ++I, Offset += F.Size)
        if (uint64_t Wanted = F.load(*B.Expected, Offset);
            !isWithinBounds(B, F, Offset, Wanted) && !F.isNan(Wanted))
          complain(At.field("expect"),
                   formatv("element {0} of {1} does not lie between least and most", I, S.Name));
    }
  }

  void readGaps(const Node &At, Buffer &B) {
    uint64_t End = 0;
    for (const Node &Gap : elements(At.field("gaps"))) {
      allowFields(Gap, {"offset", "bytes"});
      const uint64_t Offset = integer(Gap.field("offset"), End, B.Initial.size());
      End = Offset + integer(Gap.field("bytes"), 1, B.Initial.size() - Offset);
      if (Complaint)
        return;
      B.Gaps.push_back({Offset, End - Offset});
    }
  }

  BufferArgument bufferReference(const Node &At) {
    Node Which = At.field("buffer"), Offset = At.field("offset");
    uint64_t Index = naturalNumber(*Which.Value).value_or(UINT64_MAX);
    if (std::optional<StringRef> Name = Which.Value->getAsString())
      Index = find_if(Result.Buffers, [&](const Buffer &B) { return B.Name == *Name; }) -
              Result.Buffers.begin();
    if (Index >= Result.Buffers.size()) {
      mismatch(Which, "the name or index of a buffer declared earlier");
      return {};
    }
    return {static_cast<unsigned>(Index),
            Offset ? integer(Offset, 0, Result.Buffers[Index].Initial.size()) : 0};
  }

  /// Fills the first `Count` of `Into`.
  template <class Number, size_t Room>
  void numbers(const Node &At, size_t Count, std::array<Number, Room> &Into) {
    const std::vector<Node> Given = elements(At);
    if (Given.size() != Count)
      return mismatch(At, formatv("an array of {0} numbers", Count));
    for (auto [Each, Value] : zip_first(Given, Into)) {
      constexpr auto Least = std::numeric_limits<Number>::min();
      constexpr int64_t Most = std::min<uint64_t>(std::numeric_limits<Number>::max(), INT64_MAX);
      std::optional<int64_t> Found = Each.Value->getAsInteger();
      if (!Found || *Found < static_cast<int64_t>(Least) || *Found > Most)
        mismatch(Each, formatv("an integer from {0} to {1}", static_cast<int64_t>(Least), Most));
      Value = Found.value_or(0);
    }
  }

  TensorMapArgument tensorMap(BufferArgument Start, const Node &At) {
    allowFields(At, {"type", "extents", "strides", "box", "steps", "swizzle", "fill_nan",
                     "lower_corner", "upper_corner"});
    TensorMap Map{.Address = Start.Offset, .Steps = {1, 1, 1, 1, 1}};
    Map.Type = find(TensorMap::TypeNames, text(At.field("type"))) - TensorMap::TypeNames.begin();
    if (Map.Type == TensorMap::TypeNames.size())
      mismatch(At.field("type"), "one of " + join(TensorMap::TypeNames, ", "));
    Map.IsIm2col = At.field("lower_corner") || At.field("upper_corner");
    const size_t Rank = std::clamp<size_t>(elements(At.field("extents")).size(),
                                           Map.IsIm2col ? 3 : 1, TensorMap::MaxRank);
    Map.LastAxis = Rank - 1;
    numbers(At.field("extents"), Rank, Map.Extents);
    numbers(At.field("strides"), Rank - 1, Map.Strides);
    numbers(At.field("box"), Map.IsIm2col ? 2 : Rank, Map.Box);
    if (At.field("steps"))
      numbers(At.field("steps"), Rank, Map.Steps);
    if (Map.IsIm2col) {
      numbers(At.field("lower_corner"), Rank - 2, Map.LowerCorner);
      numbers(At.field("upper_corner"), Rank - 2, Map.UpperCorner);
    }
    if (Node Swizzle = At.field("swizzle")) {
      constexpr std::array<uint64_t, 4> Spans{0, 32, 64, 128};
      Map.Swizzle = find(Spans, naturalNumber(*Swizzle.Value)) - Spans.begin();
      if (Map.Swizzle == Spans.size())
        mismatch(Swizzle, "0, 32, 64 or 128");
    }
    Map.FillsNan = flag(At.field("fill_nan"));
    if (std::optional<std::string> Defect = Map.defect())
      complain(At, *Defect);
    return {Start.Index, Map};
  }

  Bytes scalar(StringRef Type, const Node &At) {
    if (Type == "hex") {
      std::string Raw;
      if (text(At).size() % 2 != 0 || !tryGetFromHex(text(At), Raw))
        mismatch(At, "pairs of hexadecimal digits");
      return arrayRefFromStringRef(Raw).vec();
    }
    unsigned Width = 0;
    to_integer(Type.drop_front(), Width);
    if (Type.front() == 'u')
      return littleEndian(integer(At, 0, maxUIntN(Width)), Width);
    if (Type.front() == 's') {
      std::optional<int64_t> Value = At.Value->getAsInteger();
      if (!Value || !isIntN(Width, *Value))
        mismatch(At, formatv("an integer from {0} to {1}", minIntN(Width), maxIntN(Width)));
      return littleEndian(Value.value_or(0), Width);
    }
    if (!At.Value->getAsNumber())
      mismatch(At, "a number");
    double Value = At.Value->getAsNumber().value_or(0);
    return littleEndian(Width == 32 ? bit_cast<uint32_t>(static_cast<float>(Value))
                                    : bit_cast<uint64_t>(Value),
                        Width);
  }

  Argument argument(const Node &At) {
    if (Node Fields = At.field("struct")) {
      allowFields(At, {"struct"});
      StructArgument Whole;
      for (const Node &Field : elements(Fields))
        Whole.Fields.push_back(argument(Field));
      return Whole;
    }
    if (At.field("buffer") && At.field("tensor_map")) {
      allowFields(At, {"buffer", "offset", "tensor_map"});
      return tensorMap(bufferReference(At), At.field("tensor_map"));
    }
    if (At.field("buffer")) {
      allowFields(At, {"buffer", "offset"});
      return bufferReference(At);
    }
    if (At.field("bytes"))
      return BufferArgument{addBuffer(At)};
    static constexpr StringRef Types[] = {"u8",  "u16", "u32", "u64", "s8", "s16",
                                          "s32", "s64", "f32", "f64", "hex"};
    for (StringRef Type : Types)
      if (Node Value = At.field(Type)) {
        allowFields(At, Type);
        return scalar(Type, Value);
      }
    mismatch(At, "an object with bytes, buffer or one of " + join(ArrayRef(Types), ", "));
    return {};
  }

  void addKernel(const Node &At) {
    Kernel K;
    K.Entry = text(At.field("entry"));
    K.Grid = shape(At.field("grid"), LaunchLimits::CtasPerGrid, "CTAs");
    K.Block = shape(At.field("block"), LaunchLimits::ThreadsPerCta, "threads");
    if (Node Cluster = At.field("cluster")) {
      K.Cluster = shape(Cluster, LaunchLimits::CtasPerCluster, "CTAs");
      if (K.Grid.X % K.Cluster.X || K.Grid.Y % K.Cluster.Y || K.Grid.Z % K.Cluster.Z)
        mismatch(Cluster, "extents that divide the grid's");
    }
    Node Shared = At.field("shared");
    K.StatesSharedBytes = static_cast<bool>(Shared);
    if (Shared)
      K.DynamicSharedBytes = integer(Shared, 0, LaunchLimits::DynamicSharedBytes);
    for (const Node &Element : elements(At.field("args")))
      K.Arguments.push_back(argument(Element));
    Result.Kernels.push_back(std::move(K));
  }

  StringRef Path;
  Launch Result;
  uint64_t TotalBytes = 0;
  std::optional<std::string> Complaint;
};

} // namespace

/// Says what the file is, if that is known, in place of what the parser made of it.
static Error noLaunchFile(StringRef Path, StringRef Contents, const Twine &Cause) {
  const FileKind Kind = guessKind(Path, Contents);
  if (Kind == FileKind::Json || Kind == FileKind::Unknown)
    return createStringError(Path + ": " + Cause);
  return createStringError(Path + ": expected a launch file; " + adviceOn(Kind));
}

Expected<Launch> parseLaunchFile(StringRef Json, StringRef Path) {
  if (Json.size() > LaunchLimits::JsonBytes)
    return noLaunchFile(
        Path, Json,
        formatv("expected at most {0} bytes, found {1}", LaunchLimits::JsonBytes, Json.size()));
  const std::string Text = plainText(Json);
  Expected<json::Value> Document = parseJson(Text, LaunchLimits::JsonDepth);
  if (!Document)
    return noLaunchFile(Path, Text, "not valid JSON: " + toString(Document.takeError()));
  return LaunchReader(Path).read(*Document);
}

Expected<TensorMapArgument> parseTensorMap(BufferArgument Start, const json::Value &Fields) {
  return LaunchReader("").readTensorMap(Start, Fields);
}

Expected<Launch> readLaunchFile(StringRef Path) {
  // What is too long for a launch file may be the PTX, given in its place.
  Expected<std::string> Contents = readFile(Path, 0, LaunchLimits::PtxBytes);
  if (!Contents)
    return Contents.takeError();
  return parseLaunchFile(*Contents, Path);
}

} // namespace lanesmith
