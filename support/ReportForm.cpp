#include "support/ReportForm.h"

#include "llvm/ADT/STLExtras.h"

namespace json = llvm::json;

namespace lanesmith {

static constexpr std::array<llvm::StringRef, 7> PartNames = {
    "summary", "source", "expected", "actual", "pass", "steps", "environment"};

static json::Value toJSON(ReportForm::Part P) { return PartNames[static_cast<unsigned>(P)]; }

static json::Value toJSON(const ReportForm::Section &S) {
  return json::Object{{"heading", S.Heading}, {"text", S.Text}, {"parts", S.Parts}};
}

static json::Value toJSON(const ReportForm::Purpose &P) {
  return json::Object{{"file", P.File}, {"text", P.Text}};
}

json::Value toJSON(const ReportForm &Form) {
  const ReportForm::Listing &Source = Form.Source;
  return json::Object{
      {"compiler", Form.Compiler},
      {"title_prefix", Form.TitlePrefix},
      {"source",
       json::Object{{"name", Source.Name}, {"language", Source.Language}, {"text", Source.Text}}},
      {"environment", Form.Environment},
      {"sections", Form.Sections},
      {"purposes", Form.Purposes}};
}

static bool fromJSON(const json::Value &V, ReportForm::Part &P, json::Path Where) {
  const auto *Name = llvm::find(PartNames, V.getAsString().value_or(""));
  if (Name == PartNames.end()) {
    Where.report("expected the name of a part of a report");
    return false;
  }
  P = static_cast<ReportForm::Part>(Name - PartNames.begin());
  return true;
}

static bool fromJSON(const json::Value &V, ReportForm::Section &S, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && Fields.mapOptional("heading", S.Heading) && Fields.mapOptional("text", S.Text) &&
         Fields.mapOptional("parts", S.Parts);
}

static bool fromJSON(const json::Value &V, ReportForm::Listing &L, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && Fields.mapOptional("name", L.Name) &&
         Fields.mapOptional("language", L.Language) && Fields.map("text", L.Text);
}

static bool fromJSON(const json::Value &V, ReportForm::Purpose &P, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && Fields.map("file", P.File) && Fields.map("text", P.Text);
}

bool fromJSON(const json::Value &V, ReportForm &Form, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && Fields.mapOptional("compiler", Form.Compiler) &&
         Fields.mapOptional("title_prefix", Form.TitlePrefix) &&
         Fields.mapOptional("source", Form.Source) &&
         Fields.mapOptional("environment", Form.Environment) &&
         Fields.mapOptional("sections", Form.Sections) &&
         Fields.mapOptional("purposes", Form.Purposes);
}

} // namespace lanesmith
