#include "campaign/Resume.h"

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

std::string differenceOf(const CampaignRecord &Earlier, const CampaignRecord &Wanted) {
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

} // namespace lanesmith
