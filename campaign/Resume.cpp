#include "campaign/Resume.h"

#include "support/InputError.h"

using llvm::StringRef;

namespace lanesmith {

void describeCompiler(const TargetChoice &Compiler, CampaignRecord &Record) {
  Record.Target = Compiler.Name;
  Record.CompilerVersion = Compiler.Version;
  Record.CompilerBuild = Compiler.Build;
  Record.TargetOptions = Compiler.Options;
  Record.Routes.clear();
  for (const Route &Way : Compiler.Routes)
    Record.Routes += Way.Name + ":" + Way.Accepted.str() + "\n";
}

std::vector<Route> routesOf(const CampaignRecord &Record) {
  std::vector<Route> Routes;
  for (StringRef Line : llvm::split(Record.Routes, '\n'))
    if (auto [Name, Accepted] = Line.rsplit(':'); !Line.empty())
      Routes.push_back({Name.str(), FeatureSet::parseKnown(Accepted)});
  return Routes;
}

/// What keeps the request from going on where `Earlier` stopped. Empty if nothing does.
static std::string differenceOf(const CampaignRecord &Earlier, const ResumeRequest &Request) {
  CampaignRecord Wanted = Request.Fresh;
  if (!Request.HasSeed && !Earlier.IsFinished)
    Wanted.Seed = Earlier.Seed;
  auto Describe = [](const CampaignRecord &C) {
    return std::array<std::pair<StringRef, std::string>, 9>{
        {{"lanesmith", C.Version},
         {"the target", C.TargetOptions},
         {"the compiler", C.CompilerVersion + " " + C.CompilerBuild},
         {"ptxas", C.PtxasVersion},
         {"the seed", std::to_string(C.Seed)},
         {"the shard", llvm::formatv("{0}/{1}", C.Shard, C.Shards)},
         {"the choice of programs", C.Generator},
         {"the place", C.Placement},
         {"the rest of the options", C.Settings}}};
  };
  auto Was = Describe(Earlier), Is = Describe(Wanted);
  auto [Old, New] = std::ranges::mismatch(Was, Is);
  if (Old == Was.end())
    return "";
  return llvm::formatv("{0} was '{1}' and is now '{2}'", Old->first, Old->second, New->second);
}

llvm::Expected<CampaignRecord> campaignToResume(Store &Db, const std::optional<Checkpoint> &Saved,
                                                const ResumeRequest &Wanted) {
  std::vector<CampaignRecord> InCheckpoint;
  if (Saved)
    if (llvm::Error Failure = Saved->restore(Db).moveInto(InCheckpoint))
      return Failure;
  std::optional<CampaignRecord> Last;
  if (llvm::Error Failure = Db.lastCampaign().moveInto(Last))
    return badInput(std::move(Failure));
  // The database is new here. A checkpoint may hold other people's campaigns after ours.
  for (CampaignRecord &C : llvm::reverse(InCheckpoint))
    if (!Last && differenceOf(C, Wanted).empty())
      if (llvm::Error Failure = Db.campaign(C.Id).moveInto(Last))
        return Failure;
  if (!Last)
    return Wanted.Fresh;

  const std::string Difference = differenceOf(*Last, Wanted);
  // A count that was reached only has its summary repeated.
  if (Difference.empty() && (!Last->IsFinished || Wanted.HasCount))
    return std::move(*Last);
  if (Last->IsFinished)
    return Wanted.Fresh;
  return badInput("cannot resume the last campaign of " + Db.path() + ": " + Difference +
                  "\nWithout --resume, a new campaign starts and the findings stay.");
}

} // namespace lanesmith
