#pragma once

#include "device/launch/TensorMap.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lanesmith {

using Bytes = std::vector<uint8_t>;

/// A file of a folder that is yet to be written.
struct NamedFile {
  /// Relative, with '/' between folders.
  std::string Name;
  std::string Contents;
  bool IsExecutable = false;
};
void fields(auto &Visit, NamedFile &F) { Visit(F.Name, F.Contents, F.IsExecutable); }

struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;

  uint64_t volume() const { return uint64_t{X} * Y * Z; }
  bool operator==(const Dim3 &) const = default;
};

enum class NumberType { S8, S16, S32, S64, F16, BF16, F32, F64 };

/// A part of a buffer that is compared as numbers, not as bytes.
struct NumberSpan {
  std::string Name;
  NumberType Type = NumberType::S8;
  /// In bytes, and in elements.
  uint64_t Offset = 0, Count = 0;
};

struct ByteRange {
  uint64_t Offset = 0, Size = 0;

  bool operator==(const ByteRange &) const = default;
};

/// A global buffer. Executors align it to 256 bytes, as CUDA does.
struct Buffer {
  std::string Name;
  Bytes Initial;
  std::optional<Bytes> Expected;
  /// Working memory between kernels: it starts unwritten, and is no output.
  bool Temporary = false;
  /// In order of offset, with no overlap.
  std::vector<NumberSpan> Spans;
  /// Both or neither. Laid out as the buffer is, they bound the right values of a span's elements.
  std::optional<Bytes> Least, Most;
  /// The bytes between the allocations that the buffer stands for: touching one is a `bad-access`.
  /// In order of offset, with no overlap.
  std::vector<ByteRange> Gaps;
};

/// Passes the address of `Launch::Buffers[Index]`, plus `Offset` bytes.
struct BufferArgument {
  unsigned Index = 0;
  uint64_t Offset = 0;
};

/// Passes a tensor map by value. Its address counts from the start of `Launch::Buffers[Index]`.
struct TensorMapArgument {
  unsigned Index = 0;
  TensorMap Map;

  bool operator==(const TensorMapArgument &) const = default;
};

struct StructArgument;

/// A pointer to a buffer, a parameter's bytes, a tensor map, or several of these in one parameter.
using Argument = std::variant<BufferArgument, Bytes, TensorMapArgument, StructArgument>;

struct StructArgument {
  /// With no padding between them.
  std::vector<Argument> Fields;
};

struct Kernel {
  std::string Entry;
  Dim3 Grid, Block, Cluster;
  uint32_t DynamicSharedBytes = 0;
  std::vector<Argument> Arguments;
  /// False if a launch file left the size of dynamic shared memory out.
  bool StatesSharedBytes = true;
};

/// Kernels of one PTX module that run one after another on the same buffers.
struct Launch {
  std::string Ptx;
  /// What reports call the PTX text.
  std::string PtxName = "kernel.ptx";
  std::vector<Buffer> Buffers;
  std::vector<Kernel> Kernels;
};

} // namespace lanesmith
