#include "oracle/JudgePool.h"

#include "ir/features/Detect.h"
#include "oracle/StageBlame.h"
#include "process/Message.h"

namespace lanesmith {

static void fields(auto &Visit, Job &J) {
  Visit(J.Text, J.Name, J.Index, J.Avoided, J.Extra, J.Detours);
}

static llvm::Expected<lane::OwnedProgram>
programOf(const Job &Work, const JudgePool::Source &Programs, mlir::MLIRContext &Context) {
  return Work.Index ? Programs(Context, Work) : lane::parseCase(Work.Text, Work.Name, Context);
}

namespace {
/// A result, or why the worker cannot give any.
using Answer = std::variant<JobResult, std::string>;

/// What a worker keeps from one job to the next.
class Judge {
public:
  Judge(const OracleOptions &Options, JudgePool::Source Programs)
      : Programs(std::move(Programs)), Own(Options) {}

  Answer answer(const Job &Work, Progress &Where) {
    JobResult Result;
    StageSeconds Seconds;
    llvm::Expected<lane::OwnedProgram> Program = inStage(Stage::Generate, Where, Seconds, [&] {
      auto Made = programOf(Work, Programs, *Context);
      if (Made)
        Result.Features = featuresOf(**Made);
      return Made;
    });
    if (!Program)
      Result.BadProgram = llvm::toString(Program.takeError());
    else if (llvm::Error Failure = judge(**Program, Work, Where, Result))
      return llvm::toString(std::move(Failure));
    if (Work.Index && isFailure(Result.Result.verdict()))
      Result.Text = lane::printCase(**Program);
    Result.WasTraced = Work.Extra.Passes.Trace != Tracing::None && !Result.Result.Passes.empty();
    Result.Result.Seconds += Seconds;
    return Result;
  }

private:
  llvm::Error judge(lane::ProgramOp Program, const Job &Work, Progress &Where, JobResult &Result) {
    for (const Detour &D : Work.Detours)
      if (Result.Features.includes(D.Features) && !llvm::is_contained(Result.Skipped, D.Pass))
        Result.Skipped.push_back(D.Pass);
    Extras Detoured = Work.Extra;
    llvm::append_range(Detoured.Passes.Skipped, Result.Skipped);
    if (llvm::Error Failure = Own.judge(Program, Detoured, Where).moveInto(Result.Result))
      return Failure;
    if (Result.Skipped.empty() || isClean(Result.Result.verdict()))
      return llvm::Error::success();
    // What goes wrong only without a pass is no bug that a user could meet.
    llvm::Expected<Judgement> Whole = Own.judge(Program, Work.Extra, Where);
    if (Whole && !(isFailure(Whole->verdict()) && isFailure(Result.Result.verdict()))) {
      Result.Result = std::move(*Whole);
      Result.Skipped.clear();
    }
    return Whole.takeError();
  }

  JudgePool::Source Programs;
  Oracle Own;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
};
} // namespace

JudgePool::JudgePool(unsigned Workers, const OracleOptions &Options, const Source &Programs,
                     Limits Bounds)
    : Programs(Programs), Passes(Options.Compiler.Passes), Routes(Options.Compiler.Routes),
      Pool(
          Workers,
          [Options, Programs]() -> Handler {
            return [Own = std::make_shared<Judge>(Options, Programs)](llvm::StringRef Request,
                                                                      Progress &Where) {
              return packMessage(Own->answer(unpackMessage<Job>(Request), Where));
            };
          },
          Bounds) {}

llvm::Error JudgePool::submit(uint64_t Ticket, const Job &Work) {
  Requests[Ticket] = {packMessage(Work)};
  return Pool.submit(Ticket, Requests[Ticket].Request);
}

void JudgePool::cancelAll() {
  Pool.cancelAll();
  Requests.clear();
}

/// Only the same death in the compiler, twice, says something about the compiler.
static Problem blameDeath(const Reply &First, const Reply &Death) {
  if (First.Stage != Death.Stage || First.State != Death.State)
    return {Verdict::Unsupported,
            llvm::formatv("a worker ended with {0} in the stage '{1}', then with {2} in '{3}'",
                          First.Cause, First.Stage, Death.Cause, Death.Stage),
            Death.Log};
  if (Death.Stage != stageName(Stage::Compile))
    return {Verdict::Unsupported,
            "lanesmith ended with " + Death.Cause + " in the stage '" + Death.Stage + "'",
            Death.Log};
  return {Death.State == Reply::Status::TimedOut ? Verdict::Timeout : Verdict::CompileCrash,
          "the compiler ended with " + Death.Cause, Death.Log};
}

JobResult JudgePool::resultOfDeath(const InFlight &Sent, const Reply &SecondDeath) const {
  JobResult Result{{.Problems = {blameDeath(*Sent.FirstDeath, SecondDeath)}}};
  // The features died with the worker. It got as far as the compiler, so making the program is
  // safe.
  if (isFailure(Result.Result.verdict())) {
    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    const auto Work = unpackMessage<Job>(Sent.Request);
    lane::OwnedProgram Program = llvm::cantFail(programOf(Work, Programs, *Context));
    if (Work.Extra.Explain)
      Result.Result.Blame = blameCompiler(Result.Result.verdict());
    Result.Features = featuresOf(*Program);
    Result.Text = lane::printCase(*Program);
  }
  return Result;
}

llvm::Expected<std::optional<std::pair<uint64_t, JobResult>>>
JudgePool::wait(std::chrono::milliseconds AtMost) {
  std::optional<WorkerPool::Finished> Done;
  if (llvm::Error Failure = Pool.wait(AtMost).moveInto(Done))
    return Failure;
  if (!Done)
    return std::nullopt;
  InFlight &Sent = Requests.at(Done->Ticket);
  bool Died = Done->Result.State != Reply::Status::Done;
  // A busy machine is no bug, so a death counts only if it recurs.
  if (Died && !Sent.FirstDeath) {
    Sent.FirstDeath = std::move(Done->Result);
    if (llvm::Error Failure = Pool.submit(Done->Ticket, Sent.Request))
      return Failure;
    return std::nullopt;
  }
  auto Ended = Requests.extract(Done->Ticket);
  if (Died)
    return std::pair(Done->Ticket, resultOfDeath(Ended.mapped(), Done->Result));
  auto Given = unpackMessage<Answer>(Done->Result.Payload);
  if (auto *Why = std::get_if<std::string>(&Given))
    return llvm::createStringError(*Why);
  return std::pair(Done->Ticket, std::get<JobResult>(std::move(Given)));
}

llvm::Error JudgePool::judgeAll(llvm::ArrayRef<Job> Jobs,
                                llvm::function_ref<void(size_t, JobResult)> Take,
                                llvm::function_ref<bool()> ShouldStop) {
  std::map<uint64_t, JobResult> Early;
  for (size_t Submitted = 0, Taken = 0; Taken < Jobs.size();) {
    if (ShouldStop && ShouldStop()) {
      cancelAll();
      break;
    }
    for (; Submitted < Jobs.size() && hasIdle(); ++Submitted)
      if (llvm::Error Failure = submit(Submitted, Jobs[Submitted]))
        return Failure;
    auto Done = wait(Tick);
    if (!Done)
      return Done.takeError();
    if (*Done)
      Early.insert(std::move(**Done));
    for (; auto Next = Early.extract(Taken); ++Taken)
      Take(Taken, std::move(Next.mapped()));
  }
  return llvm::Error::success();
}

} // namespace lanesmith
