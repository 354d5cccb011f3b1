#include "cli/SourceOptions.h"

#include "campaign/guided/CorpusStream.h"
#include "cli/Text.h"
#include "cli/Version.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <ctime>

namespace fs = llvm::sys::fs;

namespace lanesmith {

llvm::Expected<std::string> findGuide() {
  llvm::SmallString<128> Path(fs::getMainExecutable("lanesmith", nullptr));
  llvm::sys::path::remove_filename(Path);
  llvm::sys::path::append(Path, guided::ExecutableName);
  if (!fs::can_execute(Path))
    return llvm::createStringError(
        "there is no " + Path + "; a build with clang makes it, and it belongs beside lanesmith");
  return std::string(Path);
}

void SourceFlags::declare(Options &Opts) {
  Opts.flag("guided", Guided, "Mutate programs, guided by what the compiler does with them");
  Opts.list("pass", "NAME", Aims,
            "Mutate programs, and favour those that this pass changes; may repeat");
  Opts.text("corpus", "DIR", Corpus,
            "Start with the programs in this folder. --guided adds to it (default then: "
            "lanesmith-corpus)");
}

std::string SourceFlags::str() const {
  std::string Folder = "--corpus " + forShell(Corpus.value_or(DefaultCorpus.str()));
  const std::string Text = Guided ? "--guided " + Folder : Corpus ? Folder : "";
  return Aims.empty() ? Text : Text + (Text.empty() ? "" : " ") + "--pass " + llvm::join(Aims, ",");
}

llvm::Error SourceFlags::checkAims(const TargetChoice &Compiler) const {
  const auto Names = llvm::map_to_vector(Compiler.Passes, std::mem_fn(&PassInfo::Name));
  for (const std::string &Aim : Aims)
    if (!llvm::is_contained(Names, Aim))
      return badInput("--pass: the target has no pass '" + Aim + "'; it " +
                      (Names.empty() ? "lists none" : "has " + llvm::join(Names, ", ")));
  return llvm::Error::success();
}

/// The end of the second in which a campaign started, or none if it has yet to.
static std::optional<llvm::sys::TimePoint<>> startOf(const CampaignRecord &Record) {
  std::tm Fields{};
  if (!strptime(Record.Started.c_str(), "%Y-%m-%dT%H:%M:%S", &Fields))
    return std::nullopt;
  return llvm::sys::toTimePoint(timegm(&Fields) + 1);
}

static llvm::Expected<guided::GuideOptions> prepareGuides(const std::string &Folder) {
  llvm::Expected<std::string> Executable = findGuide();
  if (!Executable)
    return Executable.takeError();
  llvm::SmallString<128> Absolute;
  for (std::error_code Code :
       {fs::create_directories(Folder), fs::access(Folder, fs::AccessMode::Write),
        fs::real_path(Folder, Absolute)})
    if (Code)
      return badInput("cannot keep a corpus in " + Folder + ": " + Code.message());
  return guided::GuideOptions{*Executable, versionText().str(), std::string(Absolute)};
}

llvm::Expected<std::unique_ptr<ProgramSource>>
SourceFlags::open(const StreamOptions &Stream, const OracleOptions &Oracle,
                  const CampaignRecord &Record) const {
  const bool Mutates = Guided || !Aims.empty();
  if (!Mutates && !Corpus)
    return std::make_unique<ProgramStream>(Stream, Oracle);
  // Only --guided writes to the user's folder.
  std::shared_ptr<PrivateFolder> Scratch;
  if (Mutates && !Guided)
    if (llvm::Error Failure = PrivateFolder::make().moveInto(Scratch))
      return Failure;
  const std::string Folder = Corpus.value_or(Scratch ? Scratch->path() : DefaultCorpus.str());
  std::optional<guided::GuideOptions> Guidance;
  if (Mutates) {
    if (llvm::Error Failure = prepareGuides(Scratch ? Scratch->path() : Folder).moveInto(Guidance))
      return Failure;
    Guidance->Scratch = Scratch;
    Guidance->FollowsTarget = Oracle.Compiler.Name != "reference" || !Aims.empty();
    Guidance->Aims = Aims;
  }
  // What a campaign has added itself is not for it to start with when it resumes.
  auto Seeds =
      guided::SeedPrograms::list(Folder, Stream.Generator, Guided ? startOf(Record) : std::nullopt);
  if (!Seeds)
    return badInput(Seeds.takeError());
  if (!Aims.empty())
    Seeds->keepTo(Aims);
  if (!Mutates && !Seeds->hasAny())
    return badInput(Folder + ": no case in this folder fits the architecture, the features asked "
                             "for and the target");
  return std::make_unique<guided::CorpusStream>(Stream, Oracle, std::move(*Seeds), Guidance);
}

} // namespace lanesmith
