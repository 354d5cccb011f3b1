#include "targets/External.h"

#include "ir/features/Detect.h"
#include "process/Coprocess.h"
#include "support/Json.h"
#include "targets/Answers.h"
#include "targets/ProgramJson.h"

#include "llvm/Support/ScopedPrinter.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace lanesmith {

using Status = Coprocess::Line::Status;

/// A dying program's last words are usually the cause: an assertion, or an exception.
static std::string withLastWords(const Coprocess::Line &End) {
  StringRef Log = StringRef(End.Log).rtrim();
  StringRef Last = Log.substr(Log.rfind('\n') + 1).trim();
  return End.Text + (Last.empty() || End.State != Status::Died ? "" : ": " + Last.str());
}

static llvm::Expected<json::Value> parse(const Coprocess::Line &Answer) {
  if (Answer.State != Status::Complete)
    return llvm::createStringError("it ended with " + withLastWords(Answer));
  constexpr unsigned MostNesting = 32;
  llvm::Expected<json::Value> Parsed = parseJson(Answer.Text, MostNesting);
  if (Parsed)
    return Parsed;
  return llvm::createStringError("expected a line of JSON, found '" +
                                 StringRef(Answer.Text).take_front(60) + "' (" +
                                 llvm::toString(Parsed.takeError()) + ")");
}

namespace {
/// Keeps the command running from one request to the next, and starts it again when it must.
class Connection {
public:
  explicit Connection(ExternalCommand Command) : Command(std::move(Command)) {}

  /// An error means that the command did not start.
  llvm::Expected<Coprocess::Line> ask(json::Object Request, double TimeFactor = 1) {
    if (!Running || !Running->isIdle())
      if (llvm::Error Failure = start())
        return Failure;
    const auto Time =
        std::chrono::duration_cast<std::chrono::milliseconds>(TimeFactor * Command.Bounds.Time);
    Request["seconds"] = std::chrono::duration<double>(Time).count();
    return Running->exchange(llvm::to_string(json::Value(std::move(Request))) + "\n", Time);
  }

  llvm::Expected<json::Value> askForJson(json::Object Request) {
    llvm::Expected<Coprocess::Line> Answer = ask(std::move(Request));
    return Answer ? parse(*Answer) : Answer.takeError();
  }

  /// After nonsense, nothing says that the next line belongs to the next request.
  void drop() { Running.reset(); }

private:
  llvm::Error start() {
    drop();
    llvm::Expected<std::string> Folder = Command.Folder->freshSubfolder();
    if (!Folder)
      return Folder.takeError();
    auto Started = Coprocess::start(Command.Words, *Folder, Command.Bounds.MemoryBytes);
    if (!Started)
      return Started.takeError();
    llvm::Expected<json::Value> Greeting = parse(Started->exchange("", Command.Bounds.Time));
    if (llvm::Error Failure = Greeting ? readGreeting(*Greeting) : Greeting.takeError())
      return llvm::createStringError("the command did not start: " +
                                     llvm::toString(std::move(Failure)));
    Running.emplace(std::move(*Started));
    return llvm::Error::success();
  }

  ExternalCommand Command;
  std::optional<Coprocess> Running;
};

class External final : public Target {
public:
  External(ExternalCommand Command, std::vector<Route> Routes, bool HasPasses)
      : Line(std::move(Command)), Routes(std::move(Routes)), HasPasses(HasPasses) {}

  llvm::Expected<Compilation> compile(lane::ProgramOp Program,
                                      const PassOptions &Options) override {
    if (std::optional<Problem> Refusal = refusalOf(Program))
      return Compilation{*Refusal};
    if (Options.IsHasty)
      return compileOnce(Program, Options, /*TimeFactor=*/0.1);
    Compilation First = compileOnce(Program, Options, /*TimeFactor=*/1);
    const auto *Failure = std::get_if<Problem>(&First.Result);
    if (!Failure || !isFailure(Failure->Kind))
      return First;
    // Only a trace tells in which pass it failed.
    PassOptions Traced = Options;
    if (HasPasses && Options.Trace == Tracing::None)
      Traced.Trace = Tracing::Changes;
    else if (Failure->Kind == Verdict::CompileError)
      return First;
    // A busy machine is no bug, so a crash or a timeout counts only if it recurs. The machine may
    // still be busy then, so this try gets twice the time. Both fit into a worker's limit.
    Compilation Second = compileOnce(Program, Traced, /*TimeFactor=*/2);
    const auto *Again = std::get_if<Problem>(&Second.Result);
    if (Again && isFailure(Again->Kind) && Again->Kind != Failure->Kind)
      return Compilation{Problem{Verdict::Unsupported,
                                 "the compiler failed in two ways: " + Failure->Summary +
                                     ", then " + Again->Summary,
                                 Again->Detail}};
    return Second;
  }

  llvm::Expected<Attachments> attachments(lane::ProgramOp Program) override {
    if (refusalOf(Program))
      return Attachments();
    llvm::Expected<json::Value> Answer =
        Line.askForJson(json::Object{{"request", "attachments"},
                                     {"program", programAsJson(Program, *routeFor(Program))},
                                     {"data", dataAsJson(Program, *routeFor(Program))}});
    auto Given = Answer ? readAttachments(*Answer) : Answer.takeError();
    if (Given)
      return Given;
    // The finding stands without them.
    Line.drop();
    return Attachments{
        {{FailedAttachments.str(), "The command gave no files: " +
                                       json::fixUTF8(llvm::toString(Given.takeError())) + "\n"}}};
  }

private:
  const Route *routeFor(lane::ProgramOp Program) const {
    auto Way = llvm::find_if(Routes, [&](const Route &R) { return R.Name == routeOf(Program); });
    return Way == Routes.end() ? nullptr : &*Way;
  }

  std::optional<Problem> refusalOf(lane::ProgramOp Program) const {
    const Route *Way = routeFor(Program);
    if (!Way)
      return problemFrom(Verdict::Refused,
                         "the target has no route '" + routeOf(Program).str() + "'", "");
    if (!Way->leadsTo(Program.getArch()))
      return Problem{Verdict::Refused, "the target does not compile for " +
                                           stringifyArch(Program.getArch()).str() +
                                           (Routes.size() > 1 ? " on this route" : "")};
    if (FeatureSet Beyond = featuresOf(Program) & ~Way->Accepted; !Beyond.empty())
      return Problem{Verdict::Refused, "the target does not accept " + Beyond.str()};
    if (const std::optional<llvm::StringRef> Rule = Way->Declines.ruleIn(Program))
      return problemFrom(Verdict::Refused, "the target declines '" + Rule->str() + "'", "");
    return std::nullopt;
  }

  Compilation compileOnce(lane::ProgramOp Program, const PassOptions &Options, double TimeFactor) {
    const Route &Way = *routeFor(Program);
    json::Object Request{{"request", "compile"}, {"program", programAsJson(Program, Way)}};
    if (!Options.Skipped.empty())
      Request["skip"] = Options.Skipped;
    if (Options.Trace != Tracing::None)
      Request["trace"] = Options.Trace == Tracing::Ir ? "ir" : "changes";
    auto Answer = Line.ask(std::move(Request), TimeFactor);
    if (!Answer)
      return {problemFrom(Verdict::Unsupported, llvm::toString(Answer.takeError()), "")};
    if (Answer->State == Status::Died || Answer->State == Status::TimedOut)
      return {problemFrom(Answer->State == Status::Died ? Verdict::CompileCrash : Verdict::Timeout,
                          "the compiler ended with " + withLastWords(*Answer), Answer->Log)};
    llvm::Expected<json::Value> Parsed = parse(*Answer);
    llvm::Expected<Compilation> Made = Parsed ? readCompiled(*Parsed, Program) : Parsed.takeError();
    if (Made) {
      if (auto *Code = std::get_if<Executable>(&Made->Result)) {
        Code->Alignment = Way.Alignment;
        Code->Outputs.HasPadding = Way.PadsTiles;
      }
      return std::move(*Made);
    }
    Line.drop();
    return {problemFrom(Verdict::Unsupported,
                        "the command broke the protocol: " + llvm::toString(Made.takeError()),
                        Answer->Log)};
  }

  Connection Line;
  std::vector<Route> Routes;
  bool HasPasses;
};
} // namespace

llvm::Expected<TargetChoice> externalTarget(const ExternalCommand &Command) {
  llvm::Expected<json::Value> Answer = Connection(Command).askForJson(
      json::Object{{"request", "describe"}, {"features", featureVocabulary()}});
  TargetChoice Choice;
  if (llvm::Error Failure = Answer ? readDescription(*Answer, Choice) : Answer.takeError())
    return Failure;
  Choice.Make = [Command, Routes = Choice.Routes, HasPasses = !Choice.Passes.empty()] {
    return std::make_unique<External>(Command, Routes, HasPasses);
  };
  return Choice;
}

} // namespace lanesmith
