#include "cli/Quantities.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <cmath>

using llvm::StringRef;

namespace lanesmith {

/// Works on the digits, since a double would round a large seed.
static std::optional<uint64_t> wholeNumberOf(StringRef Text) {
  uint64_t Value = 0;
  if (Text.consume_front_insensitive("0x"))
    return Text.getAsInteger(16, Value) ? std::nullopt : std::optional(Value);

  const llvm::Regex Form(
      R"(^([0-9]+(_[0-9]+)*|[0-9]{1,3}(,[0-9]{3})+)(\.([0-9]+))?([eE]\+?([0-9]{1,2})|[kKMG])?$)");
  llvm::SmallVector<StringRef, 8> Parts;
  if (!Form.match(Text, &Parts))
    return std::nullopt;
  const StringRef Whole = Parts[1], Fraction = Parts[5], Scale = Parts[6], Exponent = Parts[7];
  // "1.000" is one to some and a thousand to others.
  if (Scale.empty() && Fraction.size() == 3)
    return std::nullopt;
  size_t Shift = Scale.empty() ? 0 : Scale == "G" ? 9 : Scale == "M" ? 6 : 3;
  if (!Exponent.empty())
    llvm::to_integer(Exponent, Shift, 10);
  const StringRef Significant = Fraction.rtrim('0');
  if (Significant.size() > Shift)
    return std::nullopt;
  std::string Digits = (Whole + Significant).str().append(Shift - Significant.size(), '0');
  std::erase_if(Digits, [](char C) { return !llvm::isDigit(C); });
  return llvm::to_integer(Digits, Value, 10) ? std::optional(Value) : std::nullopt;
}

llvm::Expected<uint64_t> parseNumber(StringRef Text, uint64_t Min, uint64_t Max) {
  std::optional<uint64_t> Value = wholeNumberOf(Text.trim());
  if (!Value || *Value < Min || *Value > Max)
    return llvm::createStringError(
        llvm::formatv("expected a whole number from {0} to {1}", Min, Max));
  return *Value;
}

static constexpr double Minute = 60, Hour = 60 * Minute, Day = 24 * Hour;

static std::optional<double> secondsInUnit(StringRef Unit) {
  static constexpr std::pair<StringRef, double> Units[] = {
      {"ms msec msecs millisecond milliseconds", 0.001},
      {"s sec secs second seconds", 1},
      {"m min mins minute minutes", Minute},
      {"h hr hrs hour hours", Hour},
      {"d day days", Day},
      {"w week weeks", 7 * Day}};
  for (auto [Names, Seconds] : Units)
    if (llvm::is_contained(llvm::split(Names, ' '), Unit.lower()))
      return Seconds;
  return std::nullopt;
}

static double numberIn(StringRef Digits) {
  double Number = 0;
  llvm::to_float(Digits, Number);
  return Number;
}

/// Zero if the text is no time.
static double secondsOf(StringRef Text) {
  llvm::SmallVector<StringRef, 6> Parts;
  // Two fields are left out: they are minutes and seconds to Slurm, and hours and minutes to most.
  if (llvm::Regex("^(([0-9]{1,4})-)?([0-9]{1,4}):([0-5][0-9]):([0-5][0-9])$").match(Text, &Parts))
    return numberIn(Parts[2]) * Day + numberIn(Parts[3]) * Hour + numberIn(Parts[4]) * Minute +
           numberIn(Parts[5]);

  const llvm::Regex Term(R"(^([0-9]*\.?[0-9]+([eE][0-9])?) *([a-zA-Z]+) *)");
  double Seconds = 0;
  for (double LastUnit = INFINITY; !Text.empty(); Text = Text.drop_front(Parts[0].size())) {
    std::optional<double> Unit = Term.match(Text, &Parts) ? secondsInUnit(Parts[3]) : std::nullopt;
    if (!Unit || *Unit >= std::exchange(LastUnit, *Unit))
      return 0;
    Seconds += numberIn(Parts[1]) * *Unit;
  }
  return Seconds;
}

llvm::Expected<std::chrono::milliseconds> parseDuration(StringRef Text) {
  const double Seconds = secondsOf(Text.trim());
  if (Seconds == 0)
    return llvm::createStringError(
        "expected a time above zero with its units, such as 90s, 30min, 1h30m, 2d or 8:30:00");
  if (Seconds > 3650 * Day)
    return llvm::createStringError("expected a time of at most ten years");
  return std::chrono::milliseconds(std::max(1LL, std::llround(Seconds * 1000)));
}

} // namespace lanesmith
