#include "cli/Options.h"

#include "cli/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

namespace lanesmith {

namespace po = boost::program_options;
using llvm::createStringError;

void Options::value(llvm::StringRef Name, llvm::StringRef Placeholder, Parser Parse,
                    llvm::StringRef Help) {
  Declared.push_back({Name.str(), Placeholder.str(), Help.str(), std::move(Parse)});
}

void Options::repeated(llvm::StringRef Name, llvm::StringRef Placeholder, Parser Parse,
                       llvm::StringRef Help) {
  value(Name, Placeholder, std::move(Parse), Help);
  Declared.back().Repeats = true;
}

void Options::flag(llvm::StringRef Name, bool &Into, llvm::StringRef Help) {
  auto Set = [&Into](llvm::StringRef) {
    Into = true;
    return llvm::Error::success();
  };
  repeated(Name, "", Set, Help);
}

void Options::list(llvm::StringRef Name, llvm::StringRef Placeholder,
                   std::vector<std::string> &Into, llvm::StringRef Help) {
  auto Append = [&Into](llvm::StringRef Text) -> llvm::Error {
    llvm::SmallVector<llvm::StringRef> Words;
    Text.split(Words, ',');
    if (llvm::is_contained(Words, ""))
      return createStringError("expected words with single commas between them");
    for (llvm::StringRef Word : Words)
      Into.push_back(Word.str());
    return llvm::Error::success();
  };
  repeated(Name, Placeholder, Append, Help);
}

void Options::oneOf(llvm::StringRef Name, const std::vector<std::string> &Words,
                    std::function<void(size_t)> Choose, llvm::StringRef Help) {
  auto Parse = [Words, Choose = std::move(Choose)](llvm::StringRef Text) -> llvm::Error {
    auto Found = llvm::find(Words, Text);
    if (Found == Words.end())
      return createStringError("expected one of " + llvm::join(Words, ", "));
    Choose(Found - Words.begin());
    return llvm::Error::success();
  };
  value(Name, llvm::join(Words, "|"), Parse, Help);
}

void Options::required() { Declared.back().Required = true; }

void Options::operand(llvm::StringRef Placeholder, std::string &Into) {
  Operands = {Placeholder.str(), 1, 1, [&Into](const std::string &Text) { Into = Text; }};
}

void Options::optionalOperand(llvm::StringRef Placeholder, std::optional<std::string> &Into) {
  Operands = {Placeholder.str(), 0, 1, [&Into](const std::string &Text) { Into = Text; }};
}

void Options::operands(llvm::StringRef Placeholder, std::vector<std::string> &Into) {
  Operands = {Placeholder.str(), 1, SIZE_MAX,
              [&Into](const std::string &Text) { Into.push_back(Text); }};
}

static po::options_description describe(const auto &Declared) {
  constexpr unsigned LineLength = 100;
  po::options_description Description(LineLength);
  for (const auto &Opt : Declared) {
    if (Opt.Placeholder.empty())
      Description.add_options()(Opt.Name.c_str(), Opt.Help.c_str());
    else
      Description.add_options()(Opt.Name.c_str(),
                                po::value<std::string>()->value_name(Opt.Placeholder),
                                Opt.Help.c_str());
  }
  return Description;
}

llvm::Error Options::apply(const Option &Opt, llvm::ArrayRef<std::string> Values) const {
  const std::string Name = "--" + Opt.longName();
  if (Opt.Required && Values.empty())
    return createStringError(Name + " " + Opt.Placeholder + " is required");
  if (!Opt.Repeats && Values.size() > 1)
    return createStringError(Name + " is given more than once");
  for (const std::string &Value : Values)
    if (llvm::Error Failure = Opt.Parse(Value))
      return createStringError(
          llvm::formatv("{0} '{1}': {2}", Name, Value, llvm::toString(std::move(Failure))));
  return llvm::Error::success();
}

llvm::Error Options::takeOperands(llvm::ArrayRef<std::string> Values) const {
  if (Values.size() < Operands.Min)
    return createStringError("no " + Operands.Placeholder + " is given");
  if (Values.size() > Operands.Max)
    return createStringError("unexpected argument '" + Values[Operands.Max] + "'");
  llvm::for_each(Values, Operands.Take);
  return llvm::Error::success();
}

llvm::Error Options::parse(llvm::ArrayRef<std::string> Arguments) const {
  // An abbreviation that works today would break scripts when an option is added.
  constexpr int Style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  const po::options_description Description = describe(Declared);
  // By long name; operands have none.
  llvm::StringMap<std::vector<std::string>> Given;
  try {
    po::parsed_options Parsed =
        po::command_line_parser(Arguments.vec()).options(Description).style(Style).run();
    for (const po::option &Opt : Parsed.options) {
      // Boost would take the next option for a value that was left out.
      if (Opt.original_tokens.size() > 1 && Opt.original_tokens.back().starts_with("--"))
        return createStringError("the required argument for option '--" + Opt.string_key +
                                 "' is missing");
      Given[Opt.string_key].push_back(Opt.value.empty() ? "" : Opt.value.front());
    }
  } catch (const po::unknown_option &Unknown) {
    const std::string Name = llvm::StringRef(Unknown.get_option_name()).split('=').first.str();
    std::vector<std::string> Names = {"--help"};
    for (const Option &Opt : Declared)
      Names.push_back("--" + Opt.longName());
    return createStringError("unknown option '" + Name + "'" + suggestion(Name, Names));
  } catch (const po::error &Failure) {
    return createStringError(llvm::Twine(Failure.what()));
  }

  for (const Option &Opt : Declared)
    if (llvm::Error Failure = apply(Opt, Given[Opt.longName()]))
      return Failure;
  return takeOperands(Given[""]);
}

std::string Options::synopsis() const {
  std::string Text;
  for (const Option &Opt : Declared)
    if (Opt.Required)
      Text += "--" + Opt.longName() + " " + Opt.Placeholder + " ";
  Text += "[OPTION...]";
  if (Operands.Max == 0)
    return Text;
  std::string Operand = Operands.Placeholder + (Operands.Max > 1 ? "..." : "");
  return Text + " " + (Operands.Min == 0 ? "[" + Operand + "]" : Operand);
}

std::string Options::help() const {
  po::options_description Description = describe(Declared);
  Description.add_options()("help,h", "Show this help");
  std::ostringstream Text;
  Text << Description;
  return Text.str();
}

} // namespace lanesmith
