#include "store/ProblemJson.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"

namespace json = llvm::json;

namespace lanesmith {

static void members(auto &Visit, StackFrame &F) {
  Visit("function", F.Function), Visit("line", F.Line), Visit("source", F.Source);
}

static void members(auto &Visit, RacingAccess &A) {
  Visit("writes", A.Writes), Visit("cta", A.Cta), Visit("warp", A.Warp), Visit("lane", A.Lane);
  Visit("stack", A.Stack), Visit("volatile", A.Volatile), Visit("non_coherent", A.NonCoherent);
}

static void members(auto &Visit, ThreadPlace &P) {
  Visit("cta", P.Cta), Visit("warp", P.Warp), Visit("lanes", P.Lanes), Visit("stack", P.Stack);
}

static void members(auto &Visit, RaceSite &R) {
  Visit("shared", R.InSharedMemory), Visit("offset", R.Offset), Visit("bytes", R.Bytes);
  Visit("region_bytes", R.RegionBytes), Visit("first", R.First), Visit("second", R.Second);
}

static void members(auto &Visit, WrongOutput &W) {
  Visit("number", W.Number), Visit("locations", W.Locations), Visit("element", W.Element);
  Visit("expected", W.Expected), Visit("found", W.Found);
}

static void members(auto &Visit, Problem &P) {
  Visit("verdict", P.Kind), Visit("summary", P.Summary), Visit("detail", P.Detail);
  Visit("race", P.Race), Visit("output", P.Output), Visit("threads", P.Threads);
  Visit("stopped_run", P.StoppedRun), Visit("on_gpu", P.SeenOnGpu);
}

namespace {
struct Writer {
  static json::Value write(bool Flag) { return Flag; }
  static json::Value write(uint32_t Number) { return Number; }
  static json::Value write(Verdict Kind) { return verdictName(Kind); }
  static json::Value write(std::string Text) {
    return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
  }
  template <typename T>
  static json::Value write(std::optional<T> Maybe) {
    return Maybe ? write(*Maybe) : nullptr;
  }
  template <typename T>
  static json::Value write(std::vector<T> Elements) {
    return json::Array(llvm::map_range(Elements, [](const T &Each) { return write(Each); }));
  }
  template <typename T>
  static json::Value write(T Whole) {
    json::Object Fields;
    auto Visit = [&](llvm::StringRef Name, auto &Member) { Fields[Name] = write(Member); };
    members(Visit, Whole);
    return Fields;
  }
};

struct Reader {
  template <typename T, typename Found>
  void take(std::optional<Found> Given, T &Into) {
    IsSound &= Given.has_value();
    Into = Given ? T(*Given) : T();
  }
  void read(const json::Value &V, bool &Flag) { take(V.getAsBoolean(), Flag); }
  void read(const json::Value &V, uint32_t &Number) { take(V.getAsInteger(), Number); }
  void read(const json::Value &V, std::string &Text) { take(V.getAsString(), Text); }
  void read(const json::Value &V, Verdict &Kind) {
    take(parseVerdict(V.getAsString().value_or("")), Kind);
  }
  template <typename T>
  void read(const json::Value &V, std::optional<T> &Maybe) {
    if (!V.getAsNull())
      read(V, Maybe.emplace());
  }
  template <typename T>
  void read(const json::Value &V, std::vector<T> &Elements) {
    IsSound &= V.getAsArray() != nullptr;
    if (IsSound)
      for (const json::Value &Each : *V.getAsArray())
        read(Each, Elements.emplace_back());
  }
  template <typename T>
  void read(const json::Value &V, T &Whole) {
    IsSound &= V.getAsObject() != nullptr;
    // An earlier release wrote fewer fields.
    auto Visit = [&](llvm::StringRef Name, auto &Member) {
      if (const json::Value *Field = IsSound ? V.getAsObject()->get(Name) : nullptr)
        read(*Field, Member);
    };
    members(Visit, Whole);
  }

  bool IsSound = true;
};
} // namespace

std::string problemsToJson(const std::vector<Problem> &Problems) {
  return llvm::to_string(Writer::write(Problems));
}

std::optional<std::vector<Problem>> problemsFromJson(llvm::StringRef Text) {
  std::vector<Problem> Problems;
  Reader From;
  From.read(llvm::expectedToOptional(json::parse(Text)).value_or(nullptr), Problems);
  return From.IsSound ? std::optional(std::move(Problems)) : std::nullopt;
}

} // namespace lanesmith
