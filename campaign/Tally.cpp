#include "campaign/Tally.h"

#include "ir/layout/Total.h"
#include "support/Escape.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"

namespace json = llvm::json;

namespace lanesmith {

static size_t pairIndex(Feature A, Feature B) {
  return static_cast<size_t>(A) * NumFeatures + static_cast<size_t>(B);
}

static llvm::StringRef reasonFor(const Judgement &Seen) {
  return std::ranges::find(Seen.Problems, Seen.verdict(), &Problem::Kind)->Summary;
}

void Tally::compare(Verdict OnBaseline, const Judgement &Seen, uint64_t Index) {
  ++AgainstBaseline[verdictName(OnBaseline).str()][verdictName(Seen.verdict()).str()];
  if (isClean(OnBaseline) && Seen.verdict() == Verdict::Refused)
    NewlyRefused.add(reasonFor(Seen), Index);
}

void Tally::add(const JobResult &R, uint64_t Index) {
  ++Programs;
  ++Verdicts[static_cast<unsigned>(R.Result.verdict())];
  if (Verdict Kind = R.Result.verdict(); Kind == Verdict::Refused || Kind == Verdict::Unsupported)
    (Kind == Verdict::Refused ? Refusals : Unsupported).add(reasonFor(R.Result), Index);
  for (const Note &N : R.Result.Notes)
    ++Notes[forJson(N.text())];
  Assembled += R.Result.Assembled;
  RanOnGpu += R.Result.RanOnGpu;
  Seconds += R.Result.Seconds;
  WarpInstructions += R.Result.Counts.WarpInstructions;
  Traced += R.WasTraced;
  llvm::StringSet<> Changing;
  if (R.WasTraced)
    for (const PassRun &Run : R.Result.Passes)
      ChangedBy[Run.Name] += Run.Changed && Changing.insert(Run.Name).second;
  for (auto [All, Own] : llvm::zip_equal(Reached, R.Result.Reached.Signals))
    All.insert_range(Own);
  for (const std::string &Pass : R.Skipped)
    ++CompiledWithout[Pass];
  llvm::SmallVector<Feature> Present = R.Features.members();
  for (Feature A : Present)
    for (Feature B : Present)
      ++Pairs[pairIndex(A, B)];
}

uint64_t Tally::count(Feature A, Feature B) const { return Pairs[pairIndex(A, B)]; }

std::vector<std::pair<Feature, Feature>> Tally::possiblePairs(const FeatureSet &Among) {
  std::vector<std::pair<Feature, Feature>> Possible;
  llvm::SmallVector<Feature> Members = Among.members();
  for (Feature A : Members)
    for (Feature B : Members) {
      // The programs of a grid would share the temporaries and the profile.
      const FeatureSet Both = withPrerequisites({A, B});
      if (A < B && !(Both.has(Feature::Grids) &&
                     (Both.has(Feature::Temporaries) || Both.has(Feature::Markers))))
        Possible.emplace_back(A, B);
    }
  return Possible;
}

std::vector<std::pair<Feature, Feature>> Tally::missingPairs(const FeatureSet &Among) const {
  std::vector<std::pair<Feature, Feature>> Missing = possiblePairs(Among);
  llvm::erase_if(Missing, [&](const auto &Pair) { return count(Pair.first, Pair.second); });
  return Missing;
}

uint64_t Tally::failures() const {
  return judged() - count(Verdict::Pass) - count(Verdict::Compiled);
}

void Tally::advanceTo(double Wall) {
  WallSeconds = Wall;
  // Each step is a little longer than the last: a night has some 250, and a month 400.
  if (double Last = Timeline.empty() ? 0 : Timeline.back().Second; Wall >= Last * 1.03 + 1)
    Timeline.push_back({Wall, Programs, failures()});
}

static json::Value toJSON(const Tally::Moment &M) {
  return json::Array{M.Second, M.Programs, M.Failures};
}

static bool fromJSON(const json::Value &V, Tally::Moment &M, json::Path Where) {
  std::vector<double> Numbers;
  if (!fromJSON(V, Numbers, Where) || Numbers.size() != 3)
    return false;
  M = {Numbers[0], static_cast<uint64_t>(Numbers[1]), static_cast<uint64_t>(Numbers[2])};
  return true;
}

/// Another release may have other features, so they go by name.
static json::Value toJSON(const FeatureSet &Set) { return Set.str(); }

static bool fromJSON(const json::Value &V, FeatureSet &Set, json::Path) {
  Set = FeatureSet::parseKnown(V.getAsString().value_or(""));
  return true;
}

static json::Value toJSON(const Detour &D) {
  return json::Object{{"features", D.Features}, {"pass", D.Pass}};
}

static bool fromJSON(const json::Value &V, Detour &D, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && Fields.map("features", D.Features) && Fields.map("pass", D.Pass);
}

static void members(auto &Visit, auto &T) {
  Visit("assembled", T.Assembled), Visit("warp_instructions", T.WarpInstructions);
  Visit("wall", T.WallSeconds), Visit("time_limit_start", T.TimeLimitStart);
  Visit("failed_on_baseline", T.FailedOnBaseline), Visit("unkept", T.Unkept);
  Visit("timeline", T.Timeline), Visit("allowed", T.Allowed), Visit("avoided", T.Steered.Avoided);
  Visit("ran_on_gpu", T.RanOnGpu), Visit("notes", T.Notes), Visit("baseline", T.AgainstBaseline);
  Visit("refusals", T.Refusals), Visit("unsupported", T.Unsupported);
  Visit("newly_refused", T.NewlyRefused), Visit("hits_with_traits", T.HitsWithTraits);
  Visit("detours", T.Steered.Detours), Visit("compiled_without", T.CompiledWithout);
  Visit("traced", T.Traced), Visit("changed_by", T.ChangedBy);
  for (auto [Name, Spent] : llvm::zip_equal(StageNames, T.Seconds.Each))
    Visit(Name, Spent);
}

void Tally::storeIn(CampaignRecord &Record) const {
  json::Object Fields;
  auto Write = [&](llvm::StringRef Name, const auto &Member) { Fields[Name] = jsonOf(Member); };
  members(Write, *this);
  // A row for each feature, with a count for itself and for each that comes before it.
  json::Array Rows;
  for (Feature A : FeatureSet::all().members())
    Rows.push_back(
        json::Object{{"feature", featureName(A)},
                     {"with", json::Array(llvm::ArrayRef(Pairs).slice(
                                  pairIndex(A, Feature()), static_cast<size_t>(A) + 1))}});
  Fields["pairs"] = std::move(Rows);
  Record.Tally = llvm::to_string(json::Value(std::move(Fields)));
  Record.Verdicts = Verdicts;
  Record.Seconds = WallSeconds;
}

Tally Tally::of(const CampaignRecord &Record) {
  Tally T;
  T.Verdicts = Record.Verdicts;
  T.Programs = totalOf(T.Verdicts);
  json::Value Stored = llvm::expectedToOptional(json::parse(Record.Tally)).value_or(nullptr);
  json::Path::Root Root;
  if (!Stored.getAsObject())
    return T;
  auto Read = [&](llvm::StringRef Name, auto &Member) {
    if (const json::Value *Field = Stored.getAsObject()->get(Name))
      fromJSON(*Field, Member, Root);
  };
  members(Read, T);

  const json::Array *Rows = Stored.getAsObject()->getArray("pairs");
  std::vector<FeatureSet> Named;
  for (const json::Value &Row : Rows ? *Rows : json::Array()) {
    std::vector<uint64_t> With;
    json::ObjectMapper Entry(Row, Root);
    if (!Entry || !Entry.map("feature", Named.emplace_back()) || !Entry.map("with", With))
      break;
    for (auto [Earlier, Count] : llvm::zip(Named, With))
      for (Feature A : Named.back().members())
        for (Feature B : Earlier.members())
          T.Pairs[pairIndex(A, B)] = T.Pairs[pairIndex(B, A)] = Count;
  }
  return T;
}

} // namespace lanesmith
