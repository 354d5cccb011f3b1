// The frame of the page, and what it opens with.

#include "campaign/report/Sections.h"
#include "corpus/BugReport.h"
#include "ir/layout/Total.h"

using llvm::StringRef;

namespace lanesmith::report {

static Markup badge(StringRef Status) {
  return html(R"(<span class="badge {}">{}</span> )", Status,
              Status == "back" ? "back again" : Status);
}

Markup badgesOf(const Entry &F) {
  constexpr std::array Names = {"new", "back", "fixed", "open"};
  bool IsSettled = F.Stands == Standing::Settled;
  Markup Badges = IsSettled ? "" : badge(Names[static_cast<unsigned>(F.Stands)]);
  if (IsSettled)
    Badges += badge(statusName(F.State));
  if (F.Case.isRegression())
    Badges += badge("regression");
  return Badges;
}

Markup headingOf(const RecentCampaign &Campaign, const Digest &Data) {
  return Data.Recent.size() == 1
             ? Markup()
             : html("<h3>{}, {}</h3>", Campaign.any().compiler(), minuteOf(Campaign.started()));
}

static Markup describe(const RecentCampaign &Campaign) {
  const CampaignRecord &C = Campaign.any();
  return html(R"(<p class="campaign"><b>{}</b>: {}{}, from {} to {} UTC<br>)"
              "<code>--seed {} {} {} {} {}</code></p>",
              C.compiler(), amount(totalOf(Campaign.verdicts()), "program"),
              C.Shards > 1 ? " in " + amount(Campaign.Shards.size(), "shard") : "",
              minuteOf(Campaign.started()), minuteOf(Campaign.updated()), C.Seed,
              withoutLocalPaths(C.TargetOptions), C.Generator, C.Placement, C.Settings);
}

/// What could make a quiet night look better than it was.
static Markup warnings(const Digest &Data) {
  std::vector<std::string> All;
  for (const RecentCampaign &Campaign : Data.Recent) {
    std::vector<std::string> Own = Campaign.gaps();
    if (Campaign.any().Shards == 1 && !Campaign.any().IsFinished)
      Own.emplace_back("it is still running, or was stopped before its end");
    uint64_t Judged = 0, Refused = 0, Unsupported = 0, Unkept = 0;
    for (const Tally &Counts : Campaign.Counts) {
      Judged += Counts.judged();
      Refused += Counts.count(Verdict::Refused);
      Unsupported += Counts.count(Verdict::Unsupported);
      Unkept += Counts.Unkept;
    }
    if (!Judged)
      Own.emplace_back("no program was judged, so it shows nothing");
    else if (Refused > Judged)
      Own.push_back("the compiler refused " + amount(Refused, "program") + ", more than it took");
    else if (Unsupported * 100 > totalOf(Campaign.verdicts()))
      Own.push_back(amount(Unsupported, "program") + ", more than 1%, could not be judged");
    if (Unkept)
      Own.push_back(amount(Unkept, "failure") + " found no room to wait for a reduction");
    for (const std::string &Warning : Own)
      All.push_back(llvm::formatv("The campaign on {0} with seed {1}: {2}.", Campaign.any().Target,
                                  Campaign.any().Seed, Warning));
  }
  if (Data.Pending)
    All.push_back("Left to reduce, each by the next campaign on its build: " +
                  amount(Data.Pending, "failure") + ".");
  Markup Shown;
  for (const std::string &Warning : All)
    Shown += html(R"(<p class="warning">{}</p>)", Warning);
  return Shown;
}

/// Nothing if no finding stands between `First` and `Last`.
static Markup table(const Digest &Data, StringRef Id, Standing First, Standing Last) {
  Markup Rows;
  for (const Entry &F : Data.Findings)
    if (F.Stands >= First && F.Stands <= Last)
      Rows += html(R"(<tr><td>#{}<td>{}<td class="title"><a href="#finding-{}">{}{}</a>)"
                   R"(<td><code>{}</code><td class="n">{}<td class="n">{}<td class="n">{}<td>{})",
                   F.Id, badgesOf(F), F.Id, Data.hasSeveralTargets() ? F.Target + ": " : "",
                   F.Title, F.Case.Pass, F.RecentHits ? grouped(*F.RecentHits) : "–",
                   grouped(F.Hits), F.Case.Ops, F.firstSeen().substr(0, 10));
  if (Rows.empty())
    return Rows;
  return html(R"(<div class="scroll"><table id="{}"><thead><tr><th>Id<th>Status<th>Finding<th>Pass)"
              R"(<th class="n" title="0: only its own case failed. –: not met.">Hits)"
              R"(<th class="n">All time<th class="n">Ops<th>First seen)"
              "<tbody>{}</table></div>",
              Id, Rows);
}

static Markup overview(const Digest &Data) {
  using enum Standing;
  if (Data.Campaigns.empty())
    return html("<p>This database holds no campaign yet.</p>");
  Markup Shown, Tiles;
  for (const RecentCampaign &Campaign : Data.Recent)
    Shown += describe(Campaign);
  for (auto [S, Class, Label] : {std::tuple(New, "new", "new"),
                                 {Back, "back", "back again"},
                                 {Fixed, "fixed", "fixed"},
                                 {Open, "open", "still open"}})
    Tiles += html(R"(<div class="tile {}"><b>{}</b> {}</div>)", Data.count(S) ? Class : "none",
                  Data.count(S), Label);
  Shown += html(R"({}<div class="tiles">{}</div>)", warnings(Data), Tiles);

  Markup Changed = table(Data, "changed", New, Fixed);
  Shown += Changed.empty() ? html("<p>Nothing is new, back again or fixed.</p>") : Changed;
  if (Data.count(Open))
    Shown += html("<h3>Still open</h3>{}", table(Data, "open", Open, Open));
  if (size_t Count = Data.count(Settled))
    Shown += html("<details><summary>Known, ignored or fixed earlier: {}</summary>{}</details>",
                  Count, table(Data, "settled", Settled, Settled));
  return Shown;
}

std::string page(const Digest &Data, const Provenance &From) {
  Markup Findings, Links, Sections;
  for (const Entry &F : Data.Findings)
    Findings += findingSection(F, From);
  for (const auto &[Id, Title, Body] : {std::tuple("changes", "What changed", overview(Data)),
                                        {"findings", "Findings", Findings},
                                        {"throughput", "Throughput", throughputSection(Data)},
                                        {"history", "Findings over time", historySection(Data)},
                                        {"features", "Features", featureSection(Data)}}) {
    if (Body.empty())
      continue;
    Links += html(R"(<a href="#{}">{}</a>)", Id, Title);
    Sections += html("<section id=\"{}\"><h2>{}</h2>{}</section>\n", Id, Title, Body);
  }
  const Markup Style = html(
#include "campaign/report/Style.inc"
  );
  return html(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lanesmith: {}</title>
<style>{}</style>
<nav><h1>lanesmith</h1>{}</nav>
<main>{}</main>
<footer>lanesmith {}</footer>
</html>
)",
              Data.headline(), Style, Links, Sections, From.Version)
      .str();
}

} // namespace lanesmith::report
