#include "cli/Check.h"
#include "generator/Generator.h"
#include "oracle/Oracle.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

static std::string nameOf(const Route &Way) {
  return Way.Name.empty() ? "the main route" : "the route '" + Way.Name + "'";
}

std::string describeTarget(const TargetChoice &Choice) {
  std::string Text = Choice.Version + (Choice.Build.empty() ? "" : " (" + Choice.Build + ")");
  for (const Route &Way : Choice.Routes)
    if (FeatureSet Missing = ~Way.Accepted; Way.Weight)
      Text += llvm::formatv("\n{0} takes {1}", nameOf(Way),
                            Missing.empty() ? "every feature" : "all but " + Missing.str());
  return Text;
}

namespace {
class Trials {
public:
  explicit Trials(const TargetChoice &Choice) : Choice(Choice), Judge({Choice}) {}

  /// Judges so many programs on each route, which have only the `Allowed` features.
  llvm::Expected<std::string> judge(const FeatureSet &Allowed, unsigned Count);
  llvm::Expected<std::string> trace();
  llvm::Expected<std::string> attach();

private:
  llvm::Expected<lane::OwnedProgram> smallProgram(const Route &Way, const FeatureSet &Allowed,
                                                  uint64_t Seed);

  TargetChoice Choice;
  Oracle Judge;
  std::unique_ptr<Target> Compiler = Choice.Make();
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  /// The first that passed.
  lane::OwnedProgram Sound;
};
} // namespace

llvm::Expected<lane::OwnedProgram> Trials::smallProgram(const Route &Way, const FeatureSet &Allowed,
                                                        uint64_t Seed) {
  constexpr unsigned Drafts = 8;
  GeneratorOptions Options{.Routes = {Way}};
  if (!Way.leadsTo(Options.Target))
    Options.Target = Way.Targets.front();
  Options.Filter = llvm::cantFail(FeatureFilter::make({}, ~Allowed, Options.Target));
  lane::OwnedProgram Smallest;
  for (unsigned Index = 0; Index < Drafts; ++Index) {
    llvm::Expected<lane::OwnedProgram> Next = generate(*Context, Seed, Index, Options);
    if (!Next)
      return Next.takeError();
    if (!Smallest || lane::sizeOf(**Next).Ops < lane::sizeOf(*Smallest).Ops)
      Smallest = std::move(*Next);
  }
  return Smallest;
}

static llvm::StringRef likelyCause(Verdict Seen) {
  using enum Verdict;
  switch (Seen) {
  case Unsupported:
    return "The adapter failed, or gave an answer that lanesmith cannot use.";
  case Refused:
    return "The route accepts more than it compiles: leave out a feature, or decline the op.";
  case CompileError:
  case CompileCrash:
  case Timeout:
    return "Check that the adapter writes valid source. A rejection that the compiler means is "
           "'refused'.";
  case BadAccess:
    return "Check the offset of each load and store, the order of the arguments, and 'shared'.";
  case WrongResult:
    return "Check 'copies', which a kernel that stores each element once needs, and each op's "
           "offset and meaning.";
  default:
    return "Check the barriers that the adapter writes, and the launch.";
  }
}

llvm::Expected<std::string> Trials::judge(const FeatureSet &Allowed, unsigned Count) {
  unsigned Tried = 0, Failed = 0;
  std::string First;
  for (const Route &Way : Choice.Routes)
    for (unsigned Seed = 0; Way.Weight && Seed < Count; ++Seed, ++Tried) {
      llvm::Expected<lane::OwnedProgram> Program = smallProgram(Way, Allowed, Seed);
      if (!Program)
        return Program.takeError();
      Progress Unwatched;
      llvm::Expected<Judgement> Seen = Judge.judge(**Program, {}, Unwatched);
      if (!Seen)
        return Seen.takeError();
      if (!isClean(Seen->verdict()) && !Failed++)
        First =
            llvm::formatv("The first, on {0}:\n{1}{2}{3}", nameOf(Way), lane::printCase(**Program),
                          Seen->evidence(), likelyCause(Seen->verdict()));
      if (isClean(Seen->verdict()) && !Sound)
        Sound = std::move(*Program);
    }
  if (Failed)
    return llvm::createStringError(
        llvm::formatv("{0} of {1} programs do not pass. {2}", Failed, Tried, First));
  return std::to_string(Tried) + " programs pass";
}

static std::string ptxOf(const Compilation &Made) {
  const auto *Code = std::get_if<Executable>(&Made.Result);
  return Code ? Code->Ptx : "";
}

llvm::Expected<std::string> Trials::trace() {
  if (Choice.Passes.empty())
    return "none are listed, so no finding will name one";
  if (!Sound)
    return llvm::createStringError("no program passes to try them on");
  llvm::Expected<Compilation> Plain = Compiler->compile(*Sound, {});
  if (!Plain)
    return Plain.takeError();
  llvm::Expected<Compilation> Traced = Compiler->compile(*Sound, {.Trace = Tracing::Ir});
  if (!Traced)
    return Traced.takeError();
  if (ptxOf(*Plain) != ptxOf(*Traced))
    return llvm::createStringError("a trace changes the PTX");
  if (Traced->Passes.empty())
    return llvm::createStringError("a trace has no passes");
  for (const PassRun &Run : Traced->Passes)
    if (llvm::none_of(Choice.Passes, [&](const PassInfo &Each) { return Each.Name == Run.Name; }))
      return llvm::createStringError("'" + Run.Name + "' runs, and is not listed");
  return llvm::formatv("{0} are listed, and a trace has {1} runs", Choice.Passes.size(),
                       Traced->Passes.size());
}

llvm::Expected<std::string> Trials::attach() {
  if (!Sound)
    return llvm::createStringError("no program passes to ask for them");
  llvm::Expected<Attachments> Given = Compiler->attachments(*Sound);
  if (!Given)
    return Given.takeError();
  std::string Names;
  for (const NamedFile &File : Given->Files) {
    if (File.Name == FailedAttachments)
      return llvm::createStringError(llvm::StringRef(File.Contents).rtrim());
    Names += (Names.empty() ? "" : ", ") + File.Name;
  }
  return Names.empty() ? "none, so a report will have only the case and its PTX" : Names;
}

std::vector<Check> adapterChecks(const TargetChoice &Choice) {
  auto Shared = std::make_shared<Trials>(Choice);
  return {{"describe", [=] { return describeTarget(Choice); }, ""},
          {"reductions", [=] { return Shared->judge(~FeatureSet::of(FeatureGroup::Construct), 4); },
           "These have only loads, reductions and stores, so the adapter is likelier at fault than "
           "the compiler."},
          {"features", [=] { return Shared->judge(FeatureSet::all(), 8); },
           "These have any feature that a route accepts. If the source is right, it is a bug of "
           "the compiler."},
          {"passes", [=] { return Shared->trace(); }, "docs/protocol.md has the rules of a trace."},
          {"files", [=] { return Shared->attach(); },
           "Findings would have no files in the compiler's own language."}};
}

} // namespace lanesmith
