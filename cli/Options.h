#pragma once

#include "cli/Quantities.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace lanesmith {

/// A command's options and operands, each bound to a variable that holds its default. The variable
/// may be a `std::optional`, to tell whether the option was given. A name is "seed", or "output,o"
/// with a short form. Boost.Program_options does the work, out of sight of the commands.
class Options {
public:
  /// Takes an option's value, or says what was expected of it.
  using Parser = std::function<llvm::Error(llvm::StringRef)>;

  void flag(llvm::StringRef Name, bool &Into, llvm::StringRef Help);

  void value(llvm::StringRef Name, llvm::StringRef Placeholder, Parser Parse, llvm::StringRef Help);

  /// May be given many times.
  void repeated(llvm::StringRef Name, llvm::StringRef Placeholder, Parser Parse,
                llvm::StringRef Help);

  /// May be given many times, each with one word or several between commas.
  void list(llvm::StringRef Name, llvm::StringRef Placeholder, std::vector<std::string> &Into,
            llvm::StringRef Help);

  template <typename T>
  void text(llvm::StringRef Name, llvm::StringRef Placeholder, T &Into, llvm::StringRef Help) {
    auto Parse = [&Into](llvm::StringRef Text) {
      Into = Text.str();
      return llvm::Error::success();
    };
    value(Name, Placeholder, Parse, Help);
  }

  /// `Max` is lowered to what the variable can hold.
  template <typename T>
  void number(llvm::StringRef Name, T &Into, llvm::StringRef Help, uint64_t Min = 0,
              uint64_t Max = UINT64_MAX) {
    using Integer = typename decltype(std::optional(Into))::value_type;
    Max = std::min<uint64_t>(Max, std::numeric_limits<Integer>::max());
    auto Parse = [&Into, Min, Max](llvm::StringRef Text) {
      return parseNumber(Text, Min, Max).moveInto(Into);
    };
    value(Name, "N", Parse, Help);
  }

  /// A whole one from 1 to 100, with or without its sign.
  template <typename T>
  void percentage(llvm::StringRef Name, T &Into, llvm::StringRef Help) {
    auto Parse = [&Into](llvm::StringRef Text) {
      Text.consume_back("%");
      return parseNumber(Text, 0, 100).moveInto(Into);
    };
    value(Name, "P", Parse, Help);
  }

  template <typename T>
  void duration(llvm::StringRef Name, T &Into, llvm::StringRef Help) {
    value(
        Name, "TIME", [&Into](llvm::StringRef Text) { return parseDuration(Text).moveInto(Into); },
        Help);
  }

  template <typename T>
  void choice(llvm::StringRef Name, T &Into,
              std::vector<std::pair<llvm::StringRef, std::type_identity_t<T>>> Choices,
              llvm::StringRef Help) {
    std::vector<std::string> Words;
    for (const auto &Choice : Choices)
      Words.push_back(Choice.first.str());
    oneOf(Name, Words, [&Into, Choices](size_t Index) { Into = Choices[Index].second; }, Help);
  }

  /// Makes the option that was declared last one that must be given.
  void required();

  // A command has one of these three, or none.
  void operand(llvm::StringRef Placeholder, std::string &Into);
  void optionalOperand(llvm::StringRef Placeholder, std::optional<std::string> &Into);
  /// One or more.
  void operands(llvm::StringRef Placeholder, std::vector<std::string> &Into);

  /// The error names the option and what is wrong with it.
  llvm::Error parse(llvm::ArrayRef<std::string> Arguments) const;

  /// What follows the command's name in its usage: "--seed N [OPTION...] CASE...".
  std::string synopsis() const;
  /// A table of the options, with --help last.
  std::string help() const;

private:
  struct Option {
    std::string Name, Placeholder, Help;
    Parser Parse;
    bool Repeats = false, Required = false;

    std::string longName() const { return llvm::StringRef(Name).split(',').first.str(); }
  };
  struct OperandRule {
    std::string Placeholder;
    size_t Min = 0, Max = 0;
    std::function<void(const std::string &)> Take;
  };

  void oneOf(llvm::StringRef Name, const std::vector<std::string> &Words,
             std::function<void(size_t)> Choose, llvm::StringRef Help);
  llvm::Error apply(const Option &Opt, llvm::ArrayRef<std::string> Values) const;
  llvm::Error takeOperands(llvm::ArrayRef<std::string> Values) const;

  std::vector<Option> Declared;
  OperandRule Operands;
};

} // namespace lanesmith
