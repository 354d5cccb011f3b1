#include "targets/Answers.h"

#include "device/launch/LaunchFile.h"
#include "ir/dialect/CaseRules.h"
#include "ir/dialect/MemoryPlan.h"
#include "process/Descriptor.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace lanesmith {

static bool reject(json::Path Where, llvm::StringLiteral Why) {
  Where.report(Why);
  return false;
}

/// A path takes only a literal, so `readFields` adds this to its message.
static std::string &particulars() {
  static std::string Text;
  return Text;
}

static bool rejectAs(json::Path Where, std::string Why) {
  particulars() = std::move(Why);
  return reject(Where, "a wrong value");
}

static bool isWord(StringRef Text, StringRef Extra, size_t Longest = 64) {
  return Text.size() <= Longest &&
         llvm::all_of(Text, [&](char C) { return llvm::isAlnum(C) || Extra.contains(C); });
}

static bool readNumber(const json::Value *V, uint32_t &Out, uint32_t Least, json::Path P) {
  std::optional<int64_t> Number = V ? V->getAsInteger() : std::nullopt;
  if (!Number || *Number < Least || *Number > INT32_MAX)
    return reject(P, "expected an integer in range");
  Out = *Number;
  return true;
}

static bool fromJSON(const json::Value &V, Dim3 &Out, json::Path P) {
  const json::Array *Extents = V.getAsArray();
  if (!Extents || Extents->size() != 3)
    return reject(P, "expected three extents");
  return readNumber(&(*Extents)[0], Out.X, 1, P) && readNumber(&(*Extents)[1], Out.Y, 1, P) &&
         readNumber(&(*Extents)[2], Out.Z, 1, P);
}

static bool fromJSON(const json::Value &V, Argument &Out, json::Path P) {
  json::ObjectMapper Fields(V, P);
  std::optional<std::string> Buffer, Hex;
  uint64_t Offset = 0;
  if (!Fields || !Fields.map("buffer", Buffer) || !Fields.map("bytes", Hex) ||
      !Fields.mapOptional("offset", Offset))
    return false;
  if (std::string Raw; Hex && !Buffer && llvm::tryGetFromHex(*Hex, Raw)) {
    Out = Bytes(Raw.begin(), Raw.end());
    return true;
  }
  std::optional<lane::GlobalBuffer> Which = lane::symbolizeGlobalBuffer(Buffer.value_or(""));
  if (!Which || Hex)
    return reject(P, "expected a buffer's name, or bytes in hexadecimal");
  const BufferArgument Start{static_cast<unsigned>(*Which), Offset};
  Out = Start;
  if (const json::Value *Map = V.getAsObject()->get("tensor_map"))
    if (llvm::Error Why = parseTensorMap(Start, *Map).moveInto(Out))
      return rejectAs(P.field("tensor_map"), llvm::toString(std::move(Why)));
  return true;
}

static bool fromJSON(const json::Value &V, Kernel &Out, json::Path P) {
  json::ObjectMapper Fields(V, P);
  if (!Fields || !Fields.map("entry", Out.Entry) || !Fields.map("block", Out.Block) ||
      !Fields.mapOptional("grid", Out.Grid) || !Fields.mapOptional("cluster", Out.Cluster) ||
      !Fields.map("arguments", Out.Arguments))
    return false;
  const json::Value *Shared = V.getAsObject()->get("shared");
  return !Shared || readNumber(Shared, Out.DynamicSharedBytes, 0, P.field("shared"));
}

static bool fromJSON(const json::Value &V, Route &Out, json::Path P) {
  json::ObjectMapper Fields(V, P);
  std::map<std::string, bool> Features;
  std::vector<std::vector<std::string>> OftenRefused;
  std::vector<std::string> Targets;
  int Weight = 1, Alignment = Out.Alignment;
  if (!Fields || !Fields.mapOptional("name", Out.Name) || !Fields.mapOptional("weight", Weight) ||
      !Fields.mapOptional("alignment", Alignment) || !Fields.map("features", Features) ||
      !Fields.mapOptional("often_refused", OftenRefused) ||
      !Fields.mapOptional("architectures", Targets) ||
      !Fields.mapOptional("ignores_layouts", Out.IgnoresLayouts) ||
      !Fields.mapOptional("pads_tiles", Out.PadsTiles) ||
      !Fields.mapOptional("declines", Out.Declines.Rules))
    return false;
  if (const std::optional<std::string> Word = Out.Declines.unknownWord())
    return rejectAs(P.field("declines"), "'" + *Word + "' describes no op");
  for (const std::string &Name : Targets) {
    const std::optional<lane::Arch> Known = lane::symbolizeArch(Name);
    if (!Known)
      return reject(P.field("architectures"), "expected only the architectures that lanesmith has");
    Out.Targets.push_back(*Known);
  }
  for (const std::vector<std::string> &Names : OftenRefused)
    if (llvm::Error Why =
            FeatureSet::parse(llvm::join(Names, ",")).moveInto(Out.OftenRefused.emplace_back()))
      return rejectAs(P.field("often_refused"), llvm::toString(std::move(Why)));
  if (!isWord(Out.Name, "_"))
    return reject(P.field("name"), "expected letters, digits and '_'");
  if (Weight < 0 || Weight > 100)
    return reject(P.field("weight"), "expected 0 to 100");
  Out.Weight = Weight;
  Out.Alignment = Alignment;
  if (!llvm::isPowerOf2_32(Out.Alignment) || Out.Alignment < lane::MemoryPlan::LeastAlignment ||
      Out.Alignment > lane::MemoryPlan::FullAlignment)
    return reject(P.field("alignment"), "expected a power of two from 16 to 256");
  // A trait needs no support of its own, so one that is newer than the command stays accepted.
  Out.Accepted = FeatureSet::of(FeatureGroup::Trait);
  for (Feature F : FeatureSet::all().members())
    if (auto Said = Features.extract(featureName(F).str()))
      Out.Accepted.set(F, Said.mapped());
  if (!Features.empty())
    return rejectAs(P.field("features"),
                    llvm::toString(FeatureSet::parse(Features.begin()->first).takeError()));
  for (FeatureGroup Group :
       {FeatureGroup::Type, FeatureGroup::Combiner, FeatureGroup::Rank, FeatureGroup::Layout})
    if ((Out.Accepted & FeatureSet::of(Group)).empty())
      return reject(P.field("features"), "expected a type, a combiner, a rank and a layout");
  return true;
}

static bool fromJSON(const json::Value &V, NamedFile &Out, json::Path P) {
  json::ObjectMapper Fields(V, P);
  if (!Fields || !Fields.map("name", Out.Name) || !Fields.map("text", Out.Contents) ||
      !Fields.mapOptional("executable", Out.IsExecutable))
    return false;
  for (StringRef Part : llvm::split(Out.Name, '/'))
    if (Part.empty() || Part.starts_with(".") || !isWord(Part, "._-"))
      return reject(P.field("name"), "expected a plain relative path");
  return true;
}

static bool readPassName(json::ObjectMapper &Fields, std::string &Name, json::Path P) {
  constexpr size_t Longest = 96;
  return Fields && Fields.map("name", Name) &&
         ((!Name.empty() && isWord(Name, "._-", Longest)) ||
          reject(P.field("name"), "expected letters, digits, '.', '_' and '-'"));
}

static bool fromJSON(const json::Value &V, PassInfo &Out, json::Path P) {
  json::ObjectMapper Fields(V, P);
  return readPassName(Fields, Out.Name, P) && Fields.mapOptional("optional", Out.IsOptional) &&
         Fields.mapOptional("lowers", Out.Lowers);
}

static bool fromJSON(const json::Value &V, PassRun &Out, json::Path P) {
  json::ObjectMapper Fields(V, P);
  return readPassName(Fields, Out.Name, P) && Fields.mapOptional("changed", Out.Changed) &&
         Fields.mapOptional("failed", Out.Failed) && Fields.mapOptional("before", Out.Before) &&
         Fields.mapOptional("after", Out.After) && Fields.mapOptional("touched", Out.Touched);
}

/// Runs `Read` on the fields of an answer.
static llvm::Error readFields(const json::Value &Answer,
                              llvm::function_ref<bool(json::ObjectMapper &, json::Path)> Read) {
  json::Path::Root Root("answer");
  json::ObjectMapper Fields(Answer, Root);
  particulars().clear();
  if (Fields && Read(Fields, Root))
    return llvm::Error::success();
  return llvm::createStringError(llvm::toString(Root.getError()) +
                                 (particulars().empty() ? "" : ": " + particulars()));
}

llvm::Error readGreeting(const json::Value &Answer) {
  int Version = 0;
  if (llvm::Error Failure = readFields(Answer, [&](json::ObjectMapper &Fields, json::Path) {
        return Fields.map("protocol", Version);
      }))
    return Failure;
  if (Version == ProtocolVersion)
    return llvm::Error::success();
  return llvm::createStringError("it speaks version %d of the protocol, and lanesmith version %d",
                                 Version, ProtocolVersion);
}

llvm::Error readDescription(const json::Value &Answer, TargetChoice &Choice) {
  return readFields(Answer, [&](json::ObjectMapper &Fields, json::Path P) {
    if (!Fields.map("name", Choice.Name) || !Fields.map("version", Choice.Version) ||
        !Fields.mapOptional("build", Choice.Build) || !Fields.map("routes", Choice.Routes) ||
        !Fields.mapOptional("passes", Choice.Passes) ||
        !Fields.mapOptional("ptxas", Choice.Assemblers) ||
        !Fields.mapOptional("ptxas_options", Choice.AssemblerOptions))
      return false;
    if (Choice.Name.empty() || !isWord(Choice.Name, "._-"))
      return reject(P.field("name"), "expected letters, digits, '.', '_' and '-'");
    return llvm::any_of(Choice.Routes, [](const Route &R) { return R.Weight > 0; }) ||
           reject(P.field("routes"), "expected a route with some weight");
  });
}

/// Each output must have room for its copies.
static bool readCopies(const json::Value &Answer, lane::ProgramOp Program,
                       std::vector<uint32_t> &Copies, json::Path P) {
  const json::Value *Given = Answer.getAsObject()->get("copies");
  if (!Given)
    return true;
  lane::MemoryPlan Plan(Program);
  if (!Given->getAsArray() || Given->getAsArray()->size() != Plan.outputs().size())
    return reject(P, "expected a count for each output");
  for (auto [Count, Store] :
       llvm::zip_equal(*Given->getAsArray(), llvm::make_first_range(Plan.outputs()))) {
    Layout L = Program.layoutOf(Store->getOperand(0).getType());
    if (!readNumber(&Count, Copies.emplace_back(), 1, P))
      return false;
    if (!llvm::isa<lane::StoreOp>(Store) && Copies.back() != 1)
      return reject(P, "expected one copy of an array");
    if (Copies.back() * L.shape().size() > bit(L.map().inputBits()))
      return reject(P, "expected no more copies than the output's layout holds");
  }
  return true;
}

llvm::Expected<Compilation> readCompiled(const json::Value &Answer, lane::ProgramOp Program) {
  Compilation Made;
  auto Read = [&](json::ObjectMapper &Fields, json::Path P) {
    std::optional<std::string> Name;
    if (!Fields.map("verdict", Name) || !Fields.mapOptional("passes", Made.Passes) ||
        !Fields.mapOptional("stages", Made.Stages))
      return false;
    if (!Fields.mapOptional("edges", Made.Edges))
      return false;
    const bool TakesPtx = lane::architectureOf(Program.getArch()).takesPtx();
    if (!TakesPtx && (!Name || Name == verdictName(Verdict::Compiled))) {
      Made.Result =
          Problem{Verdict::Compiled, "no value was checked, since lanesmith runs only PTX"};
      return Name ||
             reject(P.field("verdict"), "expected one, since this architecture takes no PTX");
    }
    if (!Name) {
      auto &Code = std::get<Executable>(Made.Result);
      return Fields.map("ptx", Code.Ptx) && Fields.map("kernels", Code.Kernels) &&
             readCopies(Answer, Program, Code.Outputs.Copies, P.field("copies")) &&
             Fields.mapOptional("profile", Code.WritesProfile) &&
             Fields.mapOptional("temporaries", Code.TemporaryBytes) &&
             (Code.TemporaryBytes <= lane::MaxGlobalBytes ||
              reject(P.field("temporaries"), "expected at most 256 MiB"));
    }
    using enum Verdict;
    Verdict Kind = parseVerdict(*Name).value_or(Pass);
    if (!llvm::is_contained({CompileCrash, CompileError, Timeout, Refused, Unsupported}, Kind))
      return reject(P.field("verdict"), "expected a verdict that a compiler can give");
    std::string Summary, Log;
    if (!Fields.map("summary", Summary) || !Fields.mapOptional("log", Log))
      return false;
    Made.Result = problemFrom(Kind, Summary, Log);
    return true;
  };
  if (llvm::Error Failure = readFields(Answer, Read))
    return Failure;
  return Made;
}

llvm::Expected<Attachments> readAttachments(const json::Value &Answer) {
  Attachments Given;
  if (llvm::Error Failure = readFields(Answer, [&](json::ObjectMapper &Fields, json::Path) {
        return Fields.map("files", Given.Files) && Fields.mapOptional("report", Given.Form);
      }))
    return Failure;
  for (auto [File, Fields] : llvm::zip_equal(Given.Files, *Answer.getAsObject()->getArray("files")))
    if (StringRef Text = Fields.getAsObject()->getString("purpose").value_or(""); !Text.empty())
      Given.Form.Purposes.push_back({File.Name, Text.str()});
  return Given;
}

json::Value featureVocabulary() {
  static constexpr std::array Groups = {"type", "combiner", "rank", "layout", "construct", "trait"};
  json::Object Vocabulary;
  for (Feature F : FeatureSet::all().members())
    Vocabulary[featureName(F)] = Groups[static_cast<unsigned>(featureGroup(F))];
  return Vocabulary;
}

Problem problemFrom(Verdict Kind, StringRef Summary, StringRef Log) {
  // Room for the layouts in a message, so that one bug is not cut at many different places.
  constexpr size_t MostSummaryBytes = 2000;
  Log = Log.take_front(MaxLogBytes).rtrim();
  return {Kind, json::fixUTF8(Summary.trim().split('\n').first.take_front(MostSummaryBytes)),
          Log.empty() ? "" : json::fixUTF8(Log) + "\n"};
}

} // namespace lanesmith
