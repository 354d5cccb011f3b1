#include "campaign/report/Chart.h"
#include "campaign/report/Sections.h"
#include "ir/layout/Total.h"

namespace lanesmith::report {

static Markup discoveryChart(const RecentCampaign &Campaign, const Digest &Data) {
  std::vector<Step> Steps;
  for (const Entry &F : Data.Findings)
    if (std::optional<Sighting> Met = sightingIn(Campaign, F))
      Steps.push_back(
          {Met->FirstSecond, 0,
           llvm::formatv("#{0} after {1}: {2}", F.Id, duration(Met->FirstSecond), F.Title)});
  if (Steps.empty())
    return {};
  std::ranges::sort(Steps, {}, &Step::Second);
  for (auto [I, S] : llvm::enumerate(Steps))
    S.Value = I + 1;
  double Wall = 0;
  for (const Tally &Counts : Campaign.Counts)
    Wall = std::max(Wall, Counts.WallSeconds);
  return stepChart(Steps, Wall,
                   html("<b>Findings met</b> in the campaign of {} on {}. Earlier ones are "
                        "replayed at its start.",
                        minuteOf(Campaign.started()), Campaign.any().Target));
}

namespace {
/// What one campaign did to the findings. Each list is in order of id.
struct Effect {
  std::vector<const Finding *> New, Back, Fixed;
  unsigned Met = 0;
};
} // namespace

static Effect effectOf(const WholeCampaign &Campaign, const Digest &Data) {
  Effect Did;
  for (const Entry &F : Data.Findings) {
    auto Became = [&](Status S) {
      return llvm::any_of(F.Events, [&](const Event &E) {
        return E.Kind == eventFor(S) && Campaign.has(E.Campaign);
      });
    };
    if (sightingIn(Campaign, F)) {
      ++Did.Met;
      if (Campaign.has(F.Sightings.front().Campaign))
        Did.New.push_back(&F);
      else if (Became(Status::Back))
        Did.Back.push_back(&F);
    }
    if (Became(Status::Fixed))
      Did.Fixed.push_back(&F);
  }
  for (std::vector<const Finding *> *List : {&Did.New, &Did.Back, &Did.Fixed})
    std::ranges::sort(*List, {}, &Finding::Id);
  return Did;
}

static Markup linksTo(llvm::ArrayRef<const Finding *> Findings) {
  Markup Links;
  for (const Finding *F : Findings)
    Links += html(R"(<a href="#finding-{}" title="{}">#{}</a> )", F->Id, F->Title, F->Id);
  return Links;
}

static Markup rowOf(const WholeCampaign &Campaign, const Effect &Did) {
  const std::array<uint64_t, NumVerdicts> Verdicts = Campaign.verdicts();
  uint64_t Failures = 0;
  for (auto [Kind, Count] : llvm::enumerate(Verdicts))
    Failures += isFailure(static_cast<Verdict>(Kind)) ? Count : 0;
  return html(R"(<tr><td>{}<td class="list" title="{}">{}<td class="n">{}<td class="n">{})"
              R"(<td class="n">{}<td class="list">{}<td class="list">{}<td class="list">{})",
              minuteOf(Campaign.started()), Campaign.any().TargetOptions, Campaign.any().compiler(),
              grouped(totalOf(Verdicts)), grouped(Failures), Did.Met, linksTo(Did.New),
              linksTo(Did.Back), linksTo(Did.Fixed));
}

static Bar barOf(const WholeCampaign &Campaign, const Effect &Did) {
  const unsigned New = Did.New.size(), Back = Did.Back.size();
  return {Campaign.started().substr(0, 10),
          llvm::formatv("{0}, {1}: {2} met, {3} new, {4} back again", minuteOf(Campaign.started()),
                        Campaign.any().Target, Did.Met, New, Back),
          {{"open", Did.Met - New - Back}, {"back", Back}, {"new", New}}};
}

Markup historySection(const Digest &Data) {
  constexpr size_t MostCampaigns = 60;
  if (Data.Campaigns.empty())
    return {};
  Markup Charts, Rows;
  for (const RecentCampaign &Campaign : Data.Recent)
    Charts += discoveryChart(Campaign, Data);
  std::vector<Bar> Bars;
  for (const WholeCampaign &Campaign :
       llvm::reverse(llvm::ArrayRef(Data.Campaigns).take_back(MostCampaigns))) {
    const Effect Did = effectOf(Campaign, Data);
    Rows += rowOf(Campaign, Did);
    Bars.insert(Bars.begin(), barOf(Campaign, Did));
  }
  if (!Data.Findings.empty())
    Charts += barChart(
        Bars,
        html(
            R"(<b>Findings met by each campaign:</b> <span class="badge new">new</span> )"
            R"(<span class="badge back">back again</span> <span class="badge open">earlier</span>)"));
  return html(
      R"(<div class="figures">{}</div><div class="scroll"><table id="campaigns"><thead><tr>)"
      R"(<th>Campaign<th>Compiler<th class="n">Programs<th class="n">Failures)"
      R"(<th class="n">Findings met<th>New<th>Back again<th>Fixed<tbody>{}</table></div>{})",
      Charts, Rows,
      Data.Campaigns.size() > MostCampaigns
          ? html(R"(<p class="aside">The last {} of {}.</p>)", MostCampaigns,
                 amount(Data.Campaigns.size(), "campaign"))
          : Markup());
}

} // namespace lanesmith::report
