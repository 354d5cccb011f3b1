#include "campaign/report/LayoutPictures.h"
#include "campaign/report/Listing.h"
#include "campaign/report/RacePictures.h"
#include "campaign/report/Sections.h"
#include "corpus/BugReport.h"
#include "ir/dialect/Case.h"

#include "llvm/Support/Base64.h"

using llvm::StringRef;

namespace lanesmith::report {

static Markup download(StringRef Name, StringRef Contents) {
  return Contents.empty() ? Markup()
                          : html(R"( <a download="{}" href="data:text/plain;base64,{}">{}</a>)",
                                 Name, llvm::encodeBase64(Contents), Name);
}

/// A link with another scheme could run a script.
static Markup webLink(StringRef Url) {
  bool IsWeb = Url.starts_with("https://") || Url.starts_with("http://");
  return IsWeb ? html(R"(<a rel="noreferrer" href="{}">{}</a>)", Url, Url) : Markup(Url);
}

static Markup facts(const Entry &F) {
  Markup Rows;
  auto Add = [&](StringRef Name, const Markup &Value) {
    if (!Value.empty())
      Rows += html("<dt>{}<dd>{}", Name, Value);
  };
  Add("Seen", html("{} on {}, first {} and last {}", amount(F.Hits, "hit"), F.Campaign.compiler(),
                   minuteOf(F.firstSeen()), minuteOf(F.lastSeen())));
  Markup Traits;
  for (Feature Trait : FeatureSet::parseKnown(llvm::join(F.Traits, ",")).members())
    Traits += html(R"(<code title="{}">{}</code> )", featureMeaning(Trait), featureName(Trait));
  Add("Needs", Traits);
  Add("Pass", F.Case.Pass.empty() ? Markup() : html("<code>{}</code>", F.Case.Pass));
  Add("Its IR", html("{}{}", download("before.txt", F.IrBefore), download("after.txt", F.IrAfter)));
  Add("Blame", StringRef(F.Case.Blame).trim());
  if (F.Case.isRegression())
    Add("Baseline", html("{} on {}", verdictName(F.Case.BaselineKind), F.Case.Baseline));
  Add("Known case", F.KnownCase);
  Add("Link", webLink(F.latest(EventKind::Link)));
  Add("Note", F.latest(EventKind::Note));
  return html("<dl>{}</dl>", Rows);
}

static Markup events(const Finding &F) {
  Markup Rows;
  for (const Event &E : F.Events)
    Rows += html(R"(<tr><td>{}<td>{}<td class="title">{})", minuteOf(E.Time), eventName(E.Kind),
                 E.Kind == EventKind::Link ? webLink(E.Text) : E.Text);
  return Rows.empty() ? Rows : html("<h4>History</h4><table>{}</table>", Rows);
}

static Markup source(const Entry &F) {
  const ReportForm &Form = F.Case.Form;
  if (Form.Source.Text.empty())
    return {};
  return html(R"(<h4>What {} is given<span class="aside"> {}</span></h4><pre class="source">)"
              "\n{}</pre>",
              Form.Compiler.empty() ? F.Target : Form.Compiler,
              download(Form.Source.Name, Form.Source.Text), StringRef(Form.Source.Text).rtrim());
}

static Markup variants(const Finding &F) {
  if (F.Variants.size() < 2)
    return {};
  Markup Rows;
  for (auto [Index, V] : llvm::enumerate(F.Variants))
    Rows += html(R"(<tr><td>{}<td class="title">{}<td class="n">{}<td class="n">{}<td>{})",
                 Index + 1, V.Needs, grouped(V.Hits), V.Ops, download("case.mlir", V.Reduced));
  return html(
      R"(<h4>Variants</h4><div class="scroll"><table class="variants"><thead><tr><th>Number<th>Its case needs)"
      R"(<th class="n">Hits<th class="n">Ops<th><tbody>{}</table></div>)",
      Rows);
}

static Markup commands(const Finding &F, const Provenance &From) {
  return html(
      "<h4>Reproduce</h4><pre class=\"commands\">{}\n"
      "lanesmith export {} -o finding-{}{}</pre>{}",
      withoutLocalPaths(reproductionCommand(F)), F.Id, F.Id, From.DatabaseOption,
      F.Case.Origin.empty()
          ? Markup()
          : html(R"(<details class="aside"><summary>The program that it came from</summary>)"
                 "<code>{}</code></details>",
                 withoutLocalPaths(F.Case.Origin)));
}

Markup findingSection(const Entry &F, const Provenance &From) {
  // A case that this release cannot read is still shown, with no picture of it.
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  lane::OwnedProgram Program =
      llvm::expectedToOptional(lane::parseCase(F.Case.Reduced, "case.mlir", *Context))
          .value_or(lane::OwnedProgram());
  LayoutPictures Layouts = Program ? layoutPictures(*Program, F.Case.Problems) : LayoutPictures();
  Markup Races = racePictures(F, Program.get());
  auto Titled = [](StringRef Title, StringRef Hint, const Markup &Figures) {
    return Figures.empty()
               ? Figures
               : html(R"(<h4>{}<span class="aside"> {}</span></h4><div class="figures">{}</div>)",
                      Title, Hint, Figures);
  };
  return html(
      R"(<article id="finding-{}"><h3><a href="#finding-{}">#{}</a> {}{}</h3>{}{})"
      R"(<h4>{}<span class="aside"> {}, {}{}{}</span></h4>{}{}{})"
      "<h4>Evidence</h4><pre class=\"evidence\">\n{}</pre>{}{}{}</article>\n",
      F.Id, F.Id, F.Id, badgesOf(F), F.Title, facts(F), source(F),
      F.Case.IsMinimal ? "Reduced case" : "Case, not yet reduced", amount(F.Case.Ops, "op"),
      amount(F.Case.Calls, "call"), download("case.mlir", F.Case.Reduced),
      download("kernel.ptx", F.Ptx), listing(F.Case.Reduced, Layouts.WrongLines),
      Titled("The race", "", Races),
      Titled("Layouts",
             "An element shows the lane, or lane:register, of its first copy, coloured by warp",
             Layouts.Figures),
      StringRef(F.Case.Evidence).rtrim(), variants(F), commands(F, From), events(F));
}

} // namespace lanesmith::report
