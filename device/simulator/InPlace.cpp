// Every buffer starts with a screen, and gets a history only once that refuses an access. While all
// have screens, the clusters of a grid cannot affect each other, so threads share them out. What
// they report is then thrown away and found again by one thread, so that reports do not vary.

#include "device/simulator/InPlace.h"

#include "device/simulator/Schedules.h"
#include "device/simulator/machine/Loader.h"
#include "device/simulator/machine/Scheduler.h"
#include "device/simulator/ptx/SourceMap.h"

#include <thread>

using namespace llvm;

namespace lanesmith {

using namespace sim;

namespace {

bool hasStrongAccess(const Module &Code) {
  return any_of(Code.Functions, [](const Function &F) {
    return any_of(F.Code,
                  [](const Instruction &I) { return I.Memory.Strong || I.Memory.Volatile; });
  });
}

class InPlaceLaunch {
public:
  InPlaceLaunch(const Module &Code, const SimulatorOptions &Options, const Kernel &K,
                ArrayRef<LentBuffer> Buffers, const InPlaceOptions &How)
      : Code(Code), Options(Options), K(K), Buffers(Buffers), How(How),
        MayRunAgain(hasStrongAccess(Code)), HasHistory(Buffers.size()) {
    // Another schedule may write other bytes, so it needs the originals.
    for (const LentBuffer &B : Buffers)
      Screens.emplace_back(B.Memory, /*KeepsOriginal=*/MayRunAgain);
  }

  Expected<Outcome> run() {
    if (!MayRunAgain && How.Threads > 1) {
      Expected<std::optional<Counters>> Counts = runOnThreads();
      if (!Counts)
        return Counts.takeError();
      if (*Counts)
        return Outcome{.Counts = **Counts};
    }
    Expected<Run> First = runUnder(Schedule::Ascending);
    if (!First)
      return First.takeError();

    // The caller gets the values of the first schedule, whose order is closest to a GPU's.
    std::vector<std::pair<uint8_t *, Bytes>> Values;
    for (auto [Index, B] : enumerate(Buffers))
      if (First->UsedStrongAccess && (HasHistory[Index] || Screens[Index].wasWritten()))
        Values.emplace_back(B.Memory.data(), B.Memory.vec());
    Expected<Outcome> Gravest = gravestOfSchedules(
        std::move(*First), [&](Schedule Order, Delays Delayed) { return runUnder(Order, Delayed); },
        [](const Outcome &Seen) { return verdictOf(Seen.Problems); });
    if (!Values.empty())
      rewind();
    for (auto &[Memory, Contents] : Values)
      copy(Contents, Memory);
    return Gravest;
  }

private:
  void rewind() {
    for (Screen &S : Screens)
      S.rewind();
  }

  Expected<std::unique_ptr<Machine>> load(Schedule Order) {
    auto M = std::make_unique<Machine>(Options);
    M->begin(Code, Order);
    M->Cancelled = How.Cancelled;
    for (auto [Index, B] : enumerate(Buffers)) {
      Region &R = M->Globals.emplace_back(Region{.Name = "buffer " + B.Name, .Data = B.Memory});
      if (B.Memory.size() > std::numeric_limits<uint32_t>::max())
        M->giveUp(R.Name + " has 4 GiB or more");
      if (HasHistory[Index]) {
        R.Home = &M->GlobalMemory;
        R.cover(R.Data.size());
      } else {
        R.Screened = &Screens[Index];
      }
    }
    if (Error Misfit = Loader(*M).load(K))
      return Misfit;
    return M;
  }

  /// Prepares the next run. The buffers that a long run has written get a history too, as one
  /// refusal after another would else multiply its time.
  void keepHistory(const Machine &Refused) {
    constexpr uint64_t LongRun = 100'000;
    for (auto [Index, S] : enumerate(Screens))
      if (&S == Refused.Refusing || (Refused.Counts.WarpInstructions > LongRun && S.wasWritten())) {
        HasHistory[Index] = true;
        S.keepOriginal();
      }
  }

  Expected<Run> runUnder(Schedule Order, Delays Delayed = {}) {
    while (true) {
      rewind();
      Expected<std::unique_ptr<Machine>> Loaded = load(Order);
      if (!Loaded)
        return Loaded.takeError();
      Machine &M = **Loaded;
      std::vector<WarpId> Signallers;
      if (!M.Halted)
        Signallers = runGrid(M, Delayed.empty() ? std::nullopt : Delayed.front());
      if (M.Refusing) {
        keepHistory(M);
        continue;
      }
      auto Outputs =
          make_pointer_range(make_range(M.Globals.begin(), M.Globals.begin() + Buffers.size()));
      Run Done = finishRun(M, to_vector(Outputs));
      Done.Signallers = {std::move(Signallers)};
      return Done;
    }
  }

  static bool isUneventful(const Machine &M) {
    return !M.Halted && M.Reports.empty() && M.Printed.empty();
  }

  /// Nothing, if one thread has to run the grid instead.
  Expected<std::optional<Counters>> runOnThreads() {
    std::vector<std::unique_ptr<Machine>> Machines;
    std::deque<Screen> OfVariables;
    auto AddMachine = [&]() -> Error {
      if (Error Misfit = load(Schedule::Ascending).moveInto(Machines.emplace_back()))
        return Misfit;
      // Each machine has its own copy of the module's variables, so none may be written.
      for (Region &Variable : drop_begin(Machines.back()->Globals, Buffers.size())) {
        Variable.Home = nullptr;
        Variable.Screened = &OfVariables.emplace_back(Variable.Data, /*KeepsOriginal=*/false);
        Variable.Screened->admitsRead();
      }
      return Error::success();
    };
    if (Error Misfit = AddMachine())
      return Misfit;
    Machine &First = *Machines.front();
    if (!First.Halted)
      runClusters(First, 0, 1);

    const uint64_t Clusters = First.Current.Shape.clusters().volume(),
                   Steps = First.Counts.WarpInstructions + 1;
    if (isUneventful(First) && Steps * Clusters >= How.LeastStepsToShare)
      while (Machines.size() < std::min<uint64_t>(How.Threads, Clusters - 1))
        cantFail(AddMachine());
    shareOut(Machines, Clusters, std::max<uint64_t>(How.LeastStepsToShare / 8 / Steps, 1));

    Counters Total = {.SharedBytes = First.Counts.SharedBytes};
    for (const std::unique_ptr<Machine> &M : Machines) {
      if (!isUneventful(*M))
        return std::nullopt;
      for (auto Count : {&Counters::WarpInstructions, &Counters::SharedWavefronts,
                         &Counters::BankConflicts, &Counters::Barriers})
        Total.*Count += M->Counts.*Count;
    }
    return Total;
  }

  /// Runs all clusters but the first, `AtOnce` at a time, until something happens.
  static void shareOut(ArrayRef<std::unique_ptr<Machine>> Machines, uint64_t Clusters,
                       uint64_t AtOnce) {
    std::atomic<uint64_t> Next = 1;
    auto Work = [&](Machine &M) {
      while (isUneventful(M)) {
        uint64_t Begin = Next.fetch_add(AtOnce);
        if (Begin >= Clusters)
          return;
        runClusters(M, Begin, std::min(Begin + AtOnce, Clusters));
      }
      Next = Clusters;
    };
    std::vector<std::jthread> Helpers;
    for (const std::unique_ptr<Machine> &M : Machines.drop_front())
      Helpers.emplace_back(Work, std::ref(*M));
    Work(*Machines.front());
  }

  const Module &Code;
  const SimulatorOptions &Options;
  const Kernel &K;
  const ArrayRef<LentBuffer> Buffers;
  const InPlaceOptions &How;
  const bool MayRunAgain;
  std::deque<Screen> Screens;
  std::vector<bool> HasHistory;
};

} // namespace

uint64_t addressOfBuffer(size_t Index) { return address::ofRegion(Index); }

LoadedModule::LoadedModule(std::string Text, std::string Called, SimulatorOptions Options)
    : Ptx(std::move(Text)), Name(std::move(Called)), Options(Options),
      Code(std::make_unique<Module>(Module{.Name = Name, .Text = Ptx})),
      Unparsed(decodeModule(*Code, Options)) {
  // Finds the lines now, since threads share the module.
  lineNumber(*Code, 0);
}

LoadedModule::~LoadedModule() = default;

Expected<Outcome> LoadedModule::launch(const Kernel &K, ArrayRef<LentBuffer> Buffers,
                                       const InPlaceOptions &How) const {
  if (Unparsed)
    return Outcome{{*Unparsed}};
  return InPlaceLaunch(*Code, Options, K, Buffers, How).run();
}

Launch LoadedModule::copyOfLaunch(const Kernel &K, ArrayRef<LentBuffer> Buffers) const {
  Launch Copy{.Ptx = Ptx, .PtxName = Name, .Kernels = {K}};
  for (const LentBuffer &B : Buffers)
    Copy.Buffers.push_back({B.Name, B.Memory.vec()});
  return Copy;
}

std::vector<std::string> LoadedModule::sourcesOf(uint32_t Line) const {
  std::vector<std::string> Sources;
  if (Line >= 1 && Line <= Code->LineEnds.size())
    for (const SourcePlace &Place : sourcePlaces(*Code, Code->LineEnds[Line - 1]))
      Sources.push_back(describePlace(*Code, Place));
  return Sources;
}

} // namespace lanesmith
