#pragma once

#include "llvm/Support/JSON.h"

namespace lanesmith {

/// What a target adds to the report of a case: the case in its own language, and the sections of
/// its project's bug template. The protocol and the database hold it as the same JSON.
struct ReportForm {
  /// The paragraphs that lanesmith writes.
  enum class Part { Summary, Source, Expected, Actual, Pass, Steps, Environment };

  struct Section {
    std::string Heading, Text;
    std::vector<Part> Parts;
  };

  struct Listing {
    std::string Name, Language, Text;
  };

  /// What an attached file does and needs, as a phrase to follow its name.
  struct Purpose {
    std::string File, Text;
  };

  /// As its makers spell it.
  std::string Compiler;
  std::string TitlePrefix;
  Listing Source;
  std::vector<std::string> Environment;
  std::vector<Section> Sections;
  std::vector<Purpose> Purposes;
};

void fields(auto &Visit, ReportForm::Section &S) { Visit(S.Heading, S.Text, S.Parts); }
void fields(auto &Visit, ReportForm::Listing &L) { Visit(L.Name, L.Language, L.Text); }
void fields(auto &Visit, ReportForm::Purpose &P) { Visit(P.File, P.Text); }
void fields(auto &Visit, ReportForm &F) {
  Visit(F.Compiler, F.TitlePrefix, F.Source, F.Environment, F.Sections, F.Purposes);
}

llvm::json::Value toJSON(const ReportForm &Form);
bool fromJSON(const llvm::json::Value &V, ReportForm &Form, llvm::json::Path Where);

} // namespace lanesmith
