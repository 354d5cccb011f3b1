#include "campaign/report/Chart.h"
#include "campaign/report/Sections.h"

namespace lanesmith::report {

/// Between two moments of the timeline, programs are taken to come evenly.
static double programsBy(const Tally &Counts, double Second) {
  Tally::Moment Before, After{Counts.WallSeconds, Counts.Programs};
  for (const Tally::Moment &M : Counts.Timeline) {
    if (M.Second > Second) {
      After = M;
      break;
    }
    Before = M;
  }
  if (Second >= After.Second)
    return After.Programs;
  return std::lerp(Before.Programs, After.Programs,
                   (Second - Before.Second) / (After.Second - Before.Second));
}

static Markup rateChart(llvm::ArrayRef<Tally> Shards, double Wall) {
  const unsigned Slices = std::clamp(Wall, 1.0, 48.0);
  const double Length = Wall / Slices;
  std::vector<Step> Steps;
  for (unsigned I = 0; I < Slices; ++I) {
    Steps.push_back({I * Length});
    for (const Tally &Counts : Shards)
      Steps.back().Value +=
          (programsBy(Counts, (I + 1) * Length) - programsBy(Counts, I * Length)) / Length;
  }
  return stepChart(Steps, Wall,
                   html("<b>Programs a second</b>{}. It dips while a failure is reduced.",
                        Shards.size() > 1 ? ", over all shards, each from its own start" : ""));
}

static Markup share(llvm::StringRef Name, const std::string &Amount, double Part, double Whole) {
  const double Percent = 100 * Part / Whole;
  return html(R"(<tr><td>{}<td class="n">{}<td class="n">{}%)"
              R"(<td class="bar"><span style="width:{}%"></span>)",
              Name, Amount, Percent > 0 && Percent < 0.1 ? Markup("<0.1") : Percent, Percent);
}

static Markup throughputOf(const RecentCampaign &Campaign) {
  Tally Sum;
  for (const Tally &Counts : Campaign.Counts) {
    Sum.Programs += Counts.Programs;
    Sum.Assembled += Counts.Assembled;
    Sum.RanOnGpu += Counts.RanOnGpu;
    Sum.WarpInstructions += Counts.WarpInstructions;
    Sum.FailedOnBaseline += Counts.FailedOnBaseline;
    Sum.Seconds += Counts.Seconds;
    Sum.WallSeconds = std::max(Sum.WallSeconds, Counts.WallSeconds);
  }
  Markup Tiles, Verdicts, Stages;
  auto AddTile = [&](const Markup &Value, llvm::StringRef Label) {
    Tiles += html(R"(<div class="tile"><b>{}</b> {}</div>)", Value, Label);
  };
  AddTile(grouped(Sum.Programs), "programs");
  // A campaign that was killed before it saved has no times.
  const bool IsTimed = Sum.WallSeconds > 0;
  if (IsTimed) {
    AddTile(Sum.Programs / Sum.WallSeconds, "a second, for " + duration(Sum.WallSeconds));
    AddTile(grouped(Sum.Assembled), "through ptxas");
  }
  if (Sum.RanOnGpu)
    AddTile(grouped(Sum.RanOnGpu), "ran on a GPU");
  if (Sum.WarpInstructions)
    AddTile(html("{} M", Sum.WarpInstructions / 1e6), "warp instructions simulated");
  if (Sum.FailedOnBaseline)
    AddTile(grouped(Sum.FailedOnBaseline), "fail on the baseline too");

  const std::array<uint64_t, NumVerdicts> Counts = Campaign.verdicts();
  for (unsigned Kind : llvm::reverse(llvm::seq(NumVerdicts)))
    if (Counts[Kind])
      Verdicts += share(verdictName(static_cast<Verdict>(Kind)), grouped(Counts[Kind]),
                        Counts[Kind], Sum.Programs);
  for (auto [Name, Spent] : llvm::zip_equal(StageNames, Sum.Seconds.Each))
    if (Spent > 0)
      Stages += share(Name, duration(Spent), Spent, Sum.Seconds.total());
  return html(R"(<div class="tiles">{}</div><div class="figures">{})"
              R"(<div class="shares"><table><tr><th colspan="4">Verdicts{})"
              R"(<tr><th colspan="4">Time of all workers{}</table></div></div>)",
              Tiles, IsTimed ? rateChart(Campaign.Counts, Sum.WallSeconds) : Markup(), Verdicts,
              Stages);
}

Markup throughputSection(const Digest &Data) {
  Markup Shown;
  for (const RecentCampaign &Campaign : Data.Recent) {
    const CampaignRecord &C = Campaign.any();
    Shown += html(R"({}{}<p class="aside">Run by lanesmith {}{}{}.</p>)", headingOf(Campaign, Data),
                  throughputOf(Campaign), C.Version,
                  C.PtxasVersion.empty() ? "" : ", with ptxas " + C.PtxasVersion,
                  C.Gpu.empty() ? ", with no GPU" : ", on " + C.Gpu);
  }
  return Shown;
}

} // namespace lanesmith::report
