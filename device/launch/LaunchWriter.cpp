#include "device/launch/LaunchFile.h"

#include "device/launch/Numbers.h"
#include "support/Output.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lanesmith {
namespace {

json::Value describe(const NumberSpan &S) {
  return json::Object{{"name", S.Name},
                      {"type", NumberFormat::of(S.Type).Name},
                      {"offset", S.Offset},
                      {"count", S.Count}};
}

json::Object describe(const Buffer &B, size_t Index, std::vector<NamedFile> &Files) {
  json::Object Fields{{"name", B.Name}, {"bytes", B.Initial.size()}};
  auto Attach = [&](StringRef Field, const Bytes &Contents) {
    Files.push_back({formatv("buffer{0}-{1}.bin", Index, Field), toStringRef(Contents).str()});
    Fields[Field] = Files.back().Name;
  };
  if (all_equal(B.Initial))
    Fields["fill"] = B.Initial.empty() ? 0 : B.Initial.front();
  else
    Attach("init", B.Initial);
  if (B.Expected)
    Attach("expect", *B.Expected);
  if (B.Least) {
    Attach("least", *B.Least);
    Attach("most", *B.Most);
  }
  if (!B.Spans.empty())
    Fields["spans"] = json::Array(map_range(B.Spans, [](auto &S) { return describe(S); }));
  if (!B.Gaps.empty())
    Fields["gaps"] = json::Array(map_range(B.Gaps, [](ByteRange Gap) -> json::Value {
      return json::Object{{"offset", Gap.Offset}, {"bytes", Gap.Size}};
    }));
  if (B.Temporary)
    Fields["temporary"] = true;
  return Fields;
}

json::Object describe(const TensorMap &Map) {
  auto First = [](const auto &Numbers, size_t Count) {
    return json::Array(ArrayRef(Numbers).take_front(Count));
  };
  json::Object Fields{{"type", TensorMap::TypeNames[Map.Type]},
                      {"extents", First(Map.Extents, Map.rank())},
                      {"strides", First(Map.Strides, Map.rank() - 1)},
                      {"box", First(Map.Box, Map.IsIm2col ? 2 : Map.rank())},
                      {"steps", First(Map.Steps, Map.rank())},
                      {"swizzle", Map.Swizzle ? Map.swizzleBytes() : 0},
                      {"fill_nan", Map.FillsNan != 0}};
  if (Map.IsIm2col) {
    Fields["lower_corner"] = First(Map.LowerCorner, Map.rank() - 2);
    Fields["upper_corner"] = First(Map.UpperCorner, Map.rank() - 2);
  }
  return Fields;
}

json::Object describe(const Argument &A) {
  if (const auto *Struct = std::get_if<StructArgument>(&A)) {
    json::Array Fields;
    for (const Argument &Field : Struct->Fields)
      Fields.push_back(describe(Field));
    return json::Object{{"struct", std::move(Fields)}};
  }
  if (const auto *Tensor = std::get_if<TensorMapArgument>(&A))
    return json::Object{{"buffer", Tensor->Index},
                        {"offset", Tensor->Map.Address},
                        {"tensor_map", describe(Tensor->Map)}};
  if (const auto *Pointer = std::get_if<BufferArgument>(&A)) {
    json::Object Fields{{"buffer", Pointer->Index}};
    if (Pointer->Offset != 0)
      Fields["offset"] = Pointer->Offset;
    return Fields;
  }
  const auto &Raw = std::get<Bytes>(A);
  if (!isPowerOf2_64(Raw.size()) || Raw.size() > sizeof(uint64_t))
    return json::Object{{"hex", toHex(Raw, /*LowerCase=*/true)}};
  uint64_t Value = 0;
  for (uint8_t Byte : reverse(Raw))
    Value = Value << 8 | Byte;
  return json::Object{{"u" + utostr(8 * Raw.size()), Value}};
}

json::Array describe(Dim3 Shape) { return json::Array{Shape.X, Shape.Y, Shape.Z}; }

json::Object describe(const Kernel &K) {
  json::Array Arguments;
  for (const Argument &A : K.Arguments)
    Arguments.push_back(describe(A));
  return json::Object{{"entry", K.Entry},
                      {"grid", describe(K.Grid)},
                      {"block", describe(K.Block)},
                      {"cluster", describe(K.Cluster)},
                      {"shared", K.DynamicSharedBytes},
                      {"args", std::move(Arguments)}};
}

} // namespace

std::vector<NamedFile> launchFiles(const Launch &L) {
  std::vector<NamedFile> Files{{LaunchPtxName.str(), L.Ptx}};
  json::Array Buffers, Kernels;
  for (auto [Index, B] : enumerate(L.Buffers))
    Buffers.push_back(describe(B, Index, Files));
  for (const Kernel &K : L.Kernels)
    Kernels.push_back(describe(K));
  json::Object Root{{"version", LaunchFileVersion},
                    {"ptx", LaunchPtxName},
                    {"buffers", std::move(Buffers)},
                    {"kernels", std::move(Kernels)}};
  if (L.PtxName != LaunchPtxName)
    Root["ptx_name"] = L.PtxName;
  Files.push_back({"launch.json", formatv("{0:2}\n", json::Value(std::move(Root)))});
  return Files;
}

Error writeLaunchFile(const Launch &L, StringRef Directory) {
  if (std::error_code Code = sys::fs::create_directories(Directory))
    return createFileError(Directory, Code);
  for (const NamedFile &File : launchFiles(L)) {
    SmallString<256> Path = Directory;
    sys::path::append(Path, File.Name);
    if (Error Failure = writeFile(Path, File.Contents))
      return Failure;
  }
  return Error::success();
}

} // namespace lanesmith
