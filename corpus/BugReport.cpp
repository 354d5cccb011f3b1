#include "corpus/BugReport.h"

#include "support/Escape.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace lanesmith {

std::string reproductionCommand(const Finding &F) {
  const bool LeftGpuOut = F.Campaign.Placement == "--on both" && !F.Case.RanOnGpu;
  return llvm::formatv("lanesmith check case.mlir {0} {1}", F.Campaign.TargetOptions,
                       LeftGpuOut ? "--on sim" : F.Campaign.Placement);
}

std::string withoutLocalPaths(StringRef Command) {
  std::string Text = llvm::Regex(R"( --python ('[^']*'|\\.|[^ '\\])+)").sub("", Command);
  const llvm::Regex Folders(R"(([ '":=])/[^ '"]*/)");
  while (Folders.match(Text))
    Text = Folders.sub(R"(\1)", Text);
  return Text;
}

namespace {
using enum ReportForm::Part;

class Report {
public:
  Report(const Finding &F, llvm::ArrayRef<NamedFile> Files, ReportStyle Style)
      : F(F), Case(F.Case), Form(F.Case.Form), Files(Files),
        IsMarkdown(Style == ReportStyle::Markdown) {}

  std::string whole() const;

private:
  std::string part(ReportForm::Part Which) const;
  std::string summary() const;
  std::string source() const;
  std::string placeOf(const WrongOutput &Wrong) const;
  std::string expected() const;
  std::string actual() const;
  /// The lines of the attached source at which the first race lies.
  std::string racingLines() const;
  std::string pass() const;
  std::string steps() const;
  std::string environment() const;

  std::string compiler() const;
  const WrongOutput *wrongOutput() const;
  const NamedFile *file(StringRef Name) const;
  /// Text from a compiler or a user, on one line.
  std::string text(StringRef Raw) const;
  std::string code(StringRef Raw) const { return IsMarkdown ? "`" + Raw.str() + "`" : Raw.str(); }
  std::string block(StringRef Language, StringRef Raw) const;

  const Finding &F;
  const CaseRecord &Case;
  const ReportForm &Form;
  llvm::ArrayRef<NamedFile> Files;
  bool IsMarkdown;
};
} // namespace

std::string Report::text(StringRef Raw) const {
  std::string Escaped;
  for (auto [I, C] : llvm::enumerate(Raw)) {
    // Within a word, an underscore is no emphasis.
    const bool IsInWord = C == '_' && I && I + 1 < Raw.size() && llvm::isAlnum(Raw[I - 1]) &&
                          llvm::isAlnum(Raw[I + 1]);
    if (IsMarkdown && !IsInWord && StringRef("\\`*_[]<>&#").contains(C))
      Escaped += '\\';
    Escaped += C == '\n' || C == '\r' ? ' ' : C;
  }
  return Escaped;
}

std::string Report::block(StringRef Language, StringRef Raw) const {
  if (!IsMarkdown)
    return "    " + llvm::join(llvm::split(Raw.rtrim(), '\n'), "\n    ") + "\n";
  // A fence that nothing in the text can close.
  std::string Fence = "```";
  while (Raw.contains(Fence))
    Fence += '`';
  return llvm::formatv("{0}{1}\n{2}\n{0}\n", Fence, Language.take_while(llvm::isAlnum),
                       Raw.rtrim());
}

const NamedFile *Report::file(StringRef Name) const {
  const NamedFile *Found = std::ranges::find(Files, Name, &NamedFile::Name);
  return Found == Files.end() ? nullptr : Found;
}

const WrongOutput *Report::wrongOutput() const {
  for (const Problem &P : Case.Problems)
    if (P.Kind == Case.Kind && P.Output && !P.Output->Expected.empty())
      return &*P.Output;
  return nullptr;
}

std::string Report::compiler() const {
  const std::string &Version = F.Campaign.CompilerVersion;
  if (F.Campaign.Target == "reference")
    return "lanesmith's reference compiler";
  return text((Form.Compiler.empty() ? F.Campaign.Target : Form.Compiler) +
              (Version.empty() ? "" : " " + Version));
}

static StringRef effectOf(Verdict Kind) {
  switch (Kind) {
  case Verdict::BadAccess:
    return "makes an invalid access to memory";
  case Verdict::BarrierError:
    return "misuses a barrier or a shuffle";
  case Verdict::Race:
    return "has a data race";
  case Verdict::Uninitialized:
    return "uses a value that nothing wrote";
  case Verdict::DeviceFault:
    return "faults on the GPU";
  default:
    return "gives a wrong result";
  }
}

std::string Report::summary() const {
  const std::string For = Case.Arch.empty() ? "" : " for " + text(Case.Arch);
  std::string Text = compiler();
  if (Case.Kind == Verdict::CompileCrash || Case.Kind == Verdict::CompileError)
    Text += llvm::formatv(
        " {0} this kernel{1}.\n",
        Case.Kind == Verdict::CompileCrash ? "crashes while it compiles" : "fails to compile", For);
  else if (Case.Kind == Verdict::Timeout)
    Text += " does not finish this kernel" + For + " in time, or makes code that does not.\n";
  else
    Text += llvm::formatv(" compiles this kernel{0} to code that {1}.\n", For, effectOf(Case.Kind));
  if (const Verdict Before = Case.BaselineKind; Case.isRegression())
    Text += llvm::formatv("This is a regression: the case {0} on {1}.\n",
                          Before == Verdict::Pass       ? "passes"
                          : Before == Verdict::Compiled ? "compiles"
                                                        : "gives " + verdictName(Before).str(),
                          text(Case.Baseline));
  return Text;
}

std::string Report::source() const {
  return Form.Source.Text.empty() ? block("mlir", Case.Reduced)
                                  : block(Form.Source.Language, Form.Source.Text);
}

std::string Report::placeOf(const WrongOutput &Wrong) const {
  return llvm::formatv(
      "{0} {1}", Wrong.Element == "[]" ? "Output" : "Element " + code(Wrong.Element) + " of output",
      Wrong.Number);
}

std::string Report::expected() const {
  if (const WrongOutput *Wrong = wrongOutput())
    return llvm::formatv("{0}, counting from 0, should be {1}.\n", placeOf(*Wrong),
                         text(Wrong->Expected));
  if (Case.Kind <= Verdict::CompileError)
    return "The kernel is valid, so it should compile.\n";
  return "The kernel has one defined result, so its code should run to the end and give that "
         "result under every schedule of its threads.\n";
}

std::string Report::racingLines() const {
  auto First = llvm::find_if(Case.Problems, [](const Problem &P) { return P.Race.has_value(); });
  if (First == Case.Problems.end() || Case.Kind != Verdict::Race)
    return "";
  const llvm::Regex Place("([^ :]+):([0-9]+)");
  std::vector<std::string> Quoted;
  for (const RacingAccess *Access : {&First->Race->First, &First->Race->Second}) {
    llvm::SmallVector<StringRef> Parts, Lines;
    size_t Number = 0;
    if (Access->Stack.empty() || !Place.match(Access->Stack.back().Source, &Parts) ||
        !file(Parts[1]) || !llvm::to_integer(Parts[2], Number))
      continue;
    StringRef(file(Parts[1])->Contents).split(Lines, '\n');
    if (Number && Number <= Lines.size())
      if (std::string Line = (Parts[0] + ": " + Lines[Number - 1].trim()).str();
          !llvm::is_contained(Quoted, Line))
        Quoted.push_back(std::move(Line));
  }
  return Quoted.empty() ? ""
                        : "\nThe accesses come from:\n\n" + block("text", llvm::join(Quoted, "\n"));
}

std::string Report::actual() const {
  const StringRef Runner = Case.RanOnGpu ? "lanesmith" : "lanesmith's PTX simulator";
  std::string Text =
      Case.Kind <= Verdict::CompileError ? "The compilation fails:" : (Runner + " reports:").str();
  if (const WrongOutput *Wrong = wrongOutput())
    Text = llvm::formatv("{0} is {1}. {2}", placeOf(*Wrong), text(Wrong->Found), Text);
  Text += "\n\n" + block("text", Case.Evidence) + racingLines();
  if (Case.Kind == Verdict::Race)
    Text += "\nA GPU may still give the right value: a race needs an unlucky schedule to show.\n";
  return Text;
}

std::string Report::pass() const {
  if (Case.Blame.empty())
    return "";
  std::string Text = text(Case.Blame);
  if (file(IrBeforeName))
    Text += " The IR before that pass is in " + code(IrBeforeName) +
            (file(IrAfterName) ? ", and after it in " + code(IrAfterName) : "") + ".";
  return Text + "\n";
}

std::string Report::steps() const {
  std::vector<ReportForm::Purpose> Purposes = Form.Purposes;
  llvm::append_values(
      Purposes,
      ReportForm::Purpose{"repro.py", Case.Kind <= Verdict::CompileError
                                          ? "compiles the kernel, and needs only the compiler"
                                          : "runs the kernel, and needs the compiler and a GPU"},
      ReportForm::Purpose{"repro.cu",
                          "runs the compiler's PTX, and needs the CUDA Toolkit and a GPU"},
      ReportForm::Purpose{"launch.json", "runs that PTX under lanesmith run, which needs no GPU"});
  std::ranges::stable_partition(Purposes, [](auto &P) { return P.File.starts_with("repro."); });
  std::string Text;
  std::vector<StringRef> Listed;
  for (const auto &[Name, Use] : Purposes)
    if (file(Name) && !llvm::is_contained(Listed, Name))
      Text += "- " + code(Listed.emplace_back(Name)) + " " + text(Use) + ".\n";
  return (Text.empty() ? "" : "The attached files reproduce it:\n\n" + Text + "\n") +
         "The fuzzer lanesmith found it. This checks " + code("case.mlir") +
         ", which is the kernel in lanesmith's own language:\n\n" +
         block("sh", withoutLocalPaths(reproductionCommand(F)));
}

std::string Report::environment() const {
  const CampaignRecord &C = F.Campaign;
  std::vector<std::string> Lines;
  // A build id lists packages and variables, and the value of a variable may be a path.
  const std::string Build = withoutLocalPaths(C.CompilerBuild);
  auto IsInBuild = [&](StringRef Line) {
    return llvm::any_of(llvm::split(Build, ", "), [&](StringRef Item) {
      return Item.split('=').first == Line.split('=').first;
    });
  };
  if (!C.CompilerVersion.empty() || !Build.empty())
    Lines.push_back(compiler() + (Build.empty() ? "" : text(" (" + Build + ")")));
  for (const std::string &Line : Form.Environment)
    if (text(Line) != compiler() && !IsInBuild(Line))
      Lines.push_back(text(withoutLocalPaths(Line)));
  if (!C.PtxasVersion.empty())
    Lines.push_back("ptxas " + text(C.PtxasVersion));
  Lines.push_back(Case.RanOnGpu && !C.Gpu.empty() ? text(C.Gpu)
                  : Case.Kind <= Verdict::CompileError
                      ? "No GPU was needed"
                      : "Run on lanesmith's PTX simulator, with no GPU");
  Lines.push_back("lanesmith " + text(C.Version));
  if (!Case.Origin.empty())
    Lines.push_back("Reduced from " + code(withoutLocalPaths(Case.Origin)));
  return "- " + llvm::join(Lines, "\n- ") + "\n";
}

std::string Report::part(ReportForm::Part Which) const {
  switch (Which) {
  case Summary:
    return summary();
  case Source:
    return source();
  case Expected:
    return expected();
  case Actual:
    return actual();
  case Pass:
    return pass();
  case Steps:
    return steps();
  case Environment:
    return environment();
  }
  llvm_unreachable("unknown part");
}

std::string Report::whole() const {
  // These take the parts that the template has no place for.
  std::vector<ReportForm::Section> Sections = Form.Sections;
  Sections.insert(Sections.end(), {{"", "", {Summary, Source, Expected, Actual, Pass}},
                                   {"To reproduce", "", {Steps}},
                                   {"Environment", "", {Environment}}});
  std::string Text = (IsMarkdown ? "# " + text(Form.TitlePrefix) : "") + text(F.Title) + "\n";
  std::vector<ReportForm::Part> Written;
  for (const ReportForm::Section &S : Sections) {
    std::string Body = S.Text.empty() ? "" : "\n" + StringRef(S.Text).rtrim().str() + "\n";
    for (ReportForm::Part Which : S.Parts)
      if (!llvm::is_contained(Written, Which))
        if (const std::string Own = part(Written.emplace_back(Which)); !Own.empty())
          Body += "\n" + Own;
    if (!Body.empty() && !S.Heading.empty())
      Text += IsMarkdown ? "\n### " + text(S.Heading) + "\n" : "\n" + text(S.Heading) + "\n";
    Text += Body;
  }
  return Text;
}

std::string reportOf(const Finding &F, llvm::ArrayRef<NamedFile> Files, ReportStyle Style) {
  // It holds a compiler's words, and people read it on a terminal.
  return forTerminal(Report(F, Files, Style).whole());
}

} // namespace lanesmith
