// The simulator as a C library, which lanesmith/simulator.py loads. Requests and answers are JSON,
// and an answer is the caller's to free.

#include "device/launch/LaunchFile.h"
#include "device/simulator/InPlace.h"
#include "support/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <cstring>

using namespace llvm;
using namespace lanesmith;

namespace lanesmith {

// NOLINTBEGIN(misc-use-internal-linkage, misc-use-anonymous-namespace): LLVM finds these by ADL.
static bool fromJSON(const json::Value &V, Dim3 &Shape, json::Path At) {
  std::vector<int> Extents;
  if (!json::fromJSON(V, Extents, At) || Extents.size() != 3)
    return false;
  Shape = {static_cast<uint32_t>(Extents[0]), static_cast<uint32_t>(Extents[1]),
           static_cast<uint32_t>(Extents[2])};
  return true;
}

static bool fromJSON(const json::Value &V, Argument &A, json::Path At) {
  if (std::optional<StringRef> Hex = V.getAsString()) {
    A = arrayRefFromStringRef(fromHex(*Hex)).vec();
    return true;
  }
  uint64_t Index = 0, Offset = 0;
  json::ObjectMapper Fields(V, At);
  if (!Fields || !Fields.map("buffer", Index) || !Fields.map("offset", Offset))
    return false;
  const BufferArgument Start{static_cast<unsigned>(Index), Offset};
  A = Start;
  const json::Value *Map = V.getAsObject()->get("tensor_map");
  if (!Map)
    return true;
  std::optional<TensorMapArgument> Tensor = expectedToOptional(parseTensorMap(Start, *Map));
  if (Tensor)
    A = *Tensor;
  return Tensor.has_value();
}

static bool fromJSON(const json::Value &V, LentBuffer &B, json::Path At) {
  uint64_t Address = 0, Size = 0;
  json::ObjectMapper Fields(V, At);
  if (!Fields || !Fields.map("name", B.Name) || !Fields.map("host_address", Address) ||
      !Fields.map("bytes", Size))
    return false;
  B.Memory = {std::bit_cast<uint8_t *>(Address), Size};
  return true;
}

struct Request {
  Kernel What;
  std::vector<LentBuffer> Buffers;
};

static bool fromJSON(const json::Value &V, Request &R, json::Path At) {
  json::ObjectMapper Fields(V, At);
  Kernel &K = R.What;
  uint64_t Shared = 0;
  bool IsWhole = Fields && Fields.map("entry", K.Entry) && Fields.map("grid", K.Grid) &&
                 Fields.map("block", K.Block) && Fields.map("cluster", K.Cluster) &&
                 Fields.map("shared", Shared) && Fields.map("arguments", K.Arguments) &&
                 Fields.map("buffers", R.Buffers);
  K.DynamicSharedBytes = Shared;
  return IsWhole;
}
// NOLINTEND(misc-use-internal-linkage, misc-use-anonymous-namespace)

} // namespace lanesmith

static json::Value text(StringRef Any) { return json::fixUTF8(Any); }

static json::Value describeThread(const LoadedModule &Code, uint32_t Cta,
                                  ArrayRef<StackFrame> Stack, std::optional<bool> Writes = {}) {
  json::Array Sources;
  for (const StackFrame &Frame : reverse(Stack))
    for (const std::string &Source : Code.sourcesOf(Frame.Line))
      Sources.push_back(text(Source));
  return json::Object{{"cta", Cta}, {"writes", Writes}, {"sources", std::move(Sources)}};
}

static json::Value describe(const LoadedModule &Code, const Problem &P) {
  json::Array Threads;
  if (P.Race)
    for (const RacingAccess *A : {&P.Race->First, &P.Race->Second})
      Threads.push_back(describeThread(Code, A->Cta, A->Stack, A->Writes));
  for (const ThreadPlace &Who : P.Threads)
    Threads.push_back(describeThread(Code, Who.Cta, Who.Stack));
  return json::Object{{"verdict", verdictName(P.Kind)}, {"summary", text(P.Summary)},
                      {"detail", text(P.Detail)},       {"stopped_run", P.StoppedRun},
                      {"address", P.Address},           {"threads", std::move(Threads)}};
}

static char *answer(const json::Value &V) { return strdup(formatv("{0}", V).str().c_str()); }
static char *answer(Error Failure) {
  return answer(json::Object{{"error", text(toString(std::move(Failure)))}});
}

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
extern "C" {

void lanesmith_free(char *Answer) { std::free(Answer); }

uint64_t lanesmith_address_of_buffer(size_t Index) { return addressOfBuffer(Index); }

char *lanesmith_architecture(const char *Spelling) {
  if (const Architecture *Found = findArchitecture(Spelling); Found && Found->takesPtx())
    return answer(json::Object{{"name", Found->Name},
                               {"capability", Found->ComputeCapability},
                               {"shared_bytes", Found->SharedBytes},
                               {"cluster_ctas", Found->ClusterCtas}});
  auto Names = map_range(Architectures, [](const Architecture &A) { return A.Name; });
  return answer(
      createStringError(formatv("expected one of {0}, found '{1}'", join(Names, ", "), Spelling)));
}

char *lanesmith_check_tensor_map(uint64_t Offset, const char *Json) {
  Expected<json::Value> Fields = json::parse(Json);
  Error Failure = Fields ? parseTensorMap({0, Offset}, *Fields).takeError() : Fields.takeError();
  return Failure ? answer(std::move(Failure)) : answer(json::Object());
}

LoadedModule *lanesmith_load(const char *Ptx, const char *Name, uint64_t StepBudget,
                             bool Pedantic) {
  return new LoadedModule(Ptx, Name, {.Pedantic = Pedantic, .StepBudget = StepBudget});
}

void lanesmith_unload(LoadedModule *Code) { delete Code; }

char *lanesmith_launch(const LoadedModule *Code, const char *Json, unsigned Threads,
                       const std::atomic<bool> *Cancelled) {
  Expected<Request> R = json::parse<Request>(Json);
  if (!R)
    return answer(R.takeError());
  Expected<Outcome> Seen =
      Code->launch(R->What, R->Buffers, {.Threads = Threads, .Cancelled = Cancelled});
  if (!Seen)
    return answer(Seen.takeError());
  auto Problems = map_range(Seen->Problems, [&](const Problem &P) { return describe(*Code, P); });
  return answer(json::Object{{"problems", json::Array(Problems)},
                             {"printed", text(Seen->Printed)},
                             {"warp_instructions", Seen->Counts.WarpInstructions}});
}

char *lanesmith_save(const LoadedModule *Code, const char *Json, const char *Folder) {
  Expected<Request> R = json::parse<Request>(Json);
  if (!R)
    return answer(R.takeError());
  uint64_t Total = 0;
  for (const LentBuffer &B : R->Buffers)
    Total += B.Memory.size();
  if (Total > LaunchLimits::TotalBufferBytes)
    return answer(
        createStringError(formatv("its buffers have {0} bytes, and a launch file may have {1}",
                                  Total, LaunchLimits::TotalBufferBytes)));
  if (Error Failure = writeLaunchFile(Code->copyOfLaunch(R->What, R->Buffers), Folder))
    return answer(std::move(Failure));
  return answer(json::Object());
}

} // extern "C"
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
