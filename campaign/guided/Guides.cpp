#include "campaign/guided/Guides.h"

#include "llvm/Support/xxhash.h"

namespace lanesmith::guided {

Guides::Guides(GuideOptions Chosen, const StreamOptions &Stream)
    : Chosen(std::move(Chosen)), Bounds(Stream.PerProgram),
      Told{Stream.Generator, this->Chosen.FollowsTarget, this->Chosen.Aims},
      // Each shard and each resumed run goes its own way.
      Seeds(Stream.Seed, Stream.indexAt(Stream.Done)), Signals(Told.Aims), Running(Stream.Workers) {
}

static bool isAsked(const std::unique_ptr<Guide> &Each) { return Each && Each->isAsked(); }

unsigned Guides::owed() const { return Ready.size() + llvm::count_if(Running, isAsked); }

std::vector<std::string> Guides::nextCommand() {
  return {Chosen.Executable, "--campaign=" + Chosen.Version,
          "-seed=" + std::to_string(Seeds.between(1, INT32_MAX)),
          // We keep the limits, take the signals and save the program that it dies of.
          "-timeout=0", "-rss_limit_mb=0", "-handle_int=0", "-handle_term=0", "-handle_xfsz=0",
          "-exact_artifact_path=/dev/null", "-report_slow_units=86400",
          // Looking for the others' programs lists the whole folder.
          "-reload=30", "-verbosity=0", "-print_funcs=0", Chosen.Corpus};
}

llvm::Error Guides::ask(llvm::ArrayRef<FeatureSet> Avoided) {
  std::unique_ptr<Guide> &Free = *llvm::find_if_not(Running, isAsked);
  if (!Free)
    if (llvm::Error Failure = Guide::start(nextCommand(), Told, Bounds).moveInto(Free))
      return Failure;
  Free->ask(Avoided, std::exchange(Unreported, ""));
  return llvm::Error::success();
}

void Guides::report(const JobResult &Judged) {
  // Only a large corpus comes near, and the guides read that from its folder too.
  constexpr size_t MostBytes = 64 << 20;
  if (!Told.FollowsTarget)
    return;
  const Feedback Given = Signals.add(Judged.Result);
  if (Unreported.size() < MostBytes)
    Unreported += Judged.Text + Given.comments() + '\0';
}

llvm::Error Guides::mourn(Guide::Answer Last) {
  constexpr unsigned MostDeathsEach = 3;
  if (Last.Text.empty() && ++Deaths >= MostDeathsEach * Running.size())
    return llvm::createStringError(Chosen.Executable + " keeps ending, this time with " +
                                   llvm::StringRef(*Last.Death).rtrim());
  if (uint64_t Hash = llvm::xxh3_64bits(Last.Text);
      !Last.Text.empty() && !llvm::is_contained(Told.Fatal, Hash)) {
    Told.Fatal.push_back(Hash);
    Ready.push_back(std::move(Last.Text));
  }
  return llvm::Error::success();
}

llvm::Expected<std::optional<std::string>> Guides::take(std::chrono::milliseconds AtMost) {
  auto Asked = llvm::make_filter_range(Running, isAsked);
  llvm::SmallVector<pollfd> Descriptors;
  for (const std::unique_ptr<Guide> &Each : Asked)
    Each->watch(Descriptors);
  if (Ready.empty() && !Descriptors.empty())
    waitForAny(Descriptors, deadlineAfter(AtMost));

  for (std::unique_ptr<Guide> &Each : Asked) {
    std::optional<Guide::Answer> Given = Each->advance();
    if (Given && Given->Death) {
      Each.reset();
      if (llvm::Error Failure = mourn(std::move(*Given)))
        return Failure;
    } else if (Given) {
      Deaths = 0;
      Ready.push_back(std::move(Given->Text));
    }
  }
  if (Ready.empty())
    return std::nullopt;
  std::string Next = std::move(Ready.front());
  Ready.pop_front();
  return Next;
}

} // namespace lanesmith::guided
