#include "campaign/report/Sections.h"
#include "ir/layout/Total.h"

namespace lanesmith::report {

static uint64_t programsWith(const RecentCampaign &Campaign, Feature A, Feature B) {
  return totalOf(llvm::map_range(Campaign.Counts, [&](auto &T) { return T.count(A, B); }));
}

static Markup named(Feature F) {
  return html(R"(<code title="{}">{}</code> )", featureMeaning(F), featureName(F));
}

static Markup listOf(const FeatureSet &Features) {
  Markup Names;
  for (Feature F : Features.members())
    Names += named(F);
  return Names;
}

static Markup countsByGroup(const RecentCampaign &Campaign, const FeatureSet &Allowed) {
  constexpr std::array Groups = {"Types", "Combiners", "Ranks", "Layouts", "Constructs", "Traits"};
  const double Programs = std::max<uint64_t>(totalOf(Campaign.verdicts()), 1);
  Markup Shown;
  for (auto [Group, Name] : llvm::enumerate(Groups)) {
    Markup Cells;
    for (Feature F : FeatureSet::of(static_cast<FeatureGroup>(Group)).members()) {
      uint64_t Count = programsWith(Campaign, F, F);
      Cells += html(R"(<li class="{}" title="{}" style="--share:{}%">{} <b>{}</b>)",
                    Count            ? ""
                    : Allowed.has(F) ? "missed"
                                     : "barred",
                    featureMeaning(F), 100 * Count / Programs, featureName(F), grouped(Count));
    }
    Shown += html(R"(<h4>{}</h4><ul class="features">{}</ul>)", Name, Cells);
  }
  return Shown;
}

static Markup pairsOf(const RecentCampaign &Campaign, const FeatureSet &Seen) {
  const llvm::SmallVector<Feature> Members = Seen.members();
  size_t Pairs = 0, Met = 0;
  Markup Missing;
  for (auto [I, A] : llvm::enumerate(Members)) {
    FeatureSet Never;
    for (Feature B : llvm::drop_begin(Members, I + 1)) {
      ++Pairs;
      Never.set(B, !programsWith(Campaign, A, B));
      Met += !Never.has(B);
    }
    if (!Never.empty())
      Missing += html("<li>{}never with {}", named(A), listOf(Never));
  }
  Markup Summary = html("{} of the {} among those exercised", grouped(Met), amount(Pairs, "pair"));
  return Missing.empty()
             ? Summary
             : html("<details><summary>{}</summary><ul>{}</ul></details>", Summary, Missing);
}

/// Rows of a description list.
static Markup passesOf(const RecentCampaign &Campaign) {
  std::map<std::string, uint64_t> ChangedBy, CompiledWithout;
  for (const Tally &Counts : Campaign.Counts) {
    for (const auto &[Pass, Programs] : Counts.ChangedBy)
      ChangedBy[Pass] += Programs;
    for (const auto &[Pass, Programs] : Counts.CompiledWithout)
      CompiledWithout[Pass] += Programs;
  }
  Markup Active, Idle, Rows;
  for (const auto &[Pass, Programs] : ChangedBy)
    if (Programs)
      Active += html("<li><code>{}</code> {}", Pass, grouped(Programs));
    else
      Idle += html("<code>{}</code> ", Pass);
  if (!Active.empty())
    Rows += html(R"(<dt>Changed by each pass<dd class="active"><details><summary>of the traced )"
                 "programs</summary><ul>{}</ul></details>",
                 Active);
  if (!Idle.empty())
    Rows += html(R"(<dt>Passes that never acted<dd class="idle">{})", Idle);
  for (const auto &[Pass, Programs] : CompiledWithout)
    Rows +=
        html("<dt>Skipped as guilty<dd><code>{}</code> in {}", Pass, amount(Programs, "program"));
  return Rows;
}

static Markup featuresOf(const RecentCampaign &Campaign) {
  FeatureSet Allowed, Seen;
  std::vector<FeatureSet> Avoided;
  for (const Tally &Counts : Campaign.Counts) {
    Allowed = Allowed | Counts.Allowed;
    for (const FeatureSet &Traits : Counts.Steered.Avoided)
      if (!llvm::is_contained(Avoided, Traits))
        Avoided.push_back(Traits);
  }
  if (Allowed.empty())
    return html("<p>This campaign kept no count of features.</p>");
  for (Feature F : FeatureSet::all().members())
    Seen.set(F, programsWith(Campaign, F, F));

  Markup Steered;
  for (const FeatureSet &Traits : Avoided)
    Steered += html("<li>{}", listOf(Traits));
  if (!Avoided.empty())
    Steered = html("<details><summary>the traits of {}</summary><ul>{}</ul></details>",
                   amount(Avoided.size(), "variant"), Steered);
  Markup Rows =
      html("<dt>Exercised<dd>{} of {}", Seen.members().size(), amount(NumFeatures, "feature"));
  for (const auto &[Id, Name, Value] :
       {std::tuple("missed", "In no program", listOf(Allowed & ~Seen)),
        {"barred", "Ruled out by the target or options", listOf(~Allowed & ~Seen)},
        {"steered", "Steered away from", Steered},
        {"pairs", "Together in a program", pairsOf(Campaign, Seen)}})
    if (!Value.empty())
      Rows += html(R"(<dt>{}<dd class="{}">{})", Name, Id, Value);
  return html("<dl>{}{}</dl>{}", Rows, passesOf(Campaign), countsByGroup(Campaign, Allowed));
}

Markup featureSection(const Digest &Data) {
  Markup Shown;
  for (const RecentCampaign &Campaign : Data.Recent)
    Shown += html("{}{}", headingOf(Campaign, Data), featuresOf(Campaign));
  return Shown;
}

} // namespace lanesmith::report
