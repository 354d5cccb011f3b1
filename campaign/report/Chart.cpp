#include "campaign/report/Chart.h"

#include "ir/layout/Total.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace lanesmith::report {

static constexpr double Width = 526, Height = 190, Left = 52, Right = Width - 24, Top = 10,
                        Bottom = Height - 22;

/// 1, 2 or 5 times a power of ten, at least 1, such that five of them cover `Range`.
static double tickFor(double Range) {
  const double Least = std::max(Range / 5, 1.0),
               Power = std::pow(10, std::floor(std::log10(Least)));
  for (double Factor : {1, 2, 5})
    if (Factor * Power >= Least)
      return Factor * Power;
  return 10 * Power;
}

namespace {
/// From zero to a round number.
class ValueAxis {
public:
  explicit ValueAxis(double Most)
      : Tick(tickFor(Most)), Ticks(std::max(std::ceil(Most / Tick), 1.0)) {}

  double y(double Value) const { return Bottom - Value / (Ticks * Tick) * (Bottom - Top); }

  Markup draw() const {
    Markup Shapes;
    for (unsigned I = 0; I <= Ticks; ++I)
      Shapes += html(
          R"(<path class="rule" d="M{} {}H{}"/><text class="axis end" x="{}" y="{}">{}</text>)",
          Left, y(I * Tick), Right, Left - 6, y(I * Tick) + 3, grouped(I * Tick));
    return Shapes;
  }

private:
  double Tick;
  unsigned Ticks;
};
} // namespace

static Markup labelAt(double X, const Markup &Text) {
  return html(R"(<text class="axis" x="{}" y="{}">{}</text>)", X, Bottom + 15, Text);
}

Markup stepChart(llvm::ArrayRef<Step> Steps, double End, const Markup &Caption) {
  double Most = 0;
  End = std::max(End, 1.0);
  for (const Step &S : Steps) {
    Most = std::max(Most, S.Value);
    End = std::max(End, S.Second);
  }
  const ValueAxis Values(Most);
  auto X = [&](double Second) { return Left + Second / End * (Right - Left); };

  Markup Shapes = Values.draw(), Line, Dots;
  const auto [Unit, Name] = End < 300     ? std::pair(1, "s")
                            : End < 14400 ? std::pair(60, "min")
                                          : std::pair(3600, "h");
  const double Tick = tickFor(End / Unit);
  for (unsigned I = 0; I * Tick * Unit <= End; ++I)
    Shapes += labelAt(X(I * Tick * Unit), html("{} {}", I * Tick, Name));
  for (const Step &S : Steps) {
    Line += html("H{}V{}", X(S.Second), Values.y(S.Value));
    if (!S.Tip.empty())
      Dots += html(R"(<circle cx="{}" cy="{}" r="3.5"><title>{}</title></circle>)", X(S.Second),
                   Values.y(S.Value), S.Tip);
  }
  Shapes +=
      html(R"(<path class="area" d="M{} {}{}H{}V{}"/>{})", Left, Bottom, Line, Right, Bottom, Dots);
  return figure("chart", Width, Height, Shapes, Caption);
}

Markup barChart(llvm::ArrayRef<Bar> Bars, const Markup &Caption) {
  unsigned Most = 0;
  for (const Bar &B : Bars)
    Most = std::max(Most, totalOf(llvm::make_second_range(B.Parts)));
  const ValueAxis Values(Most);
  const double Pitch = (Right - Left) / Bars.size(), Thickness = std::min(Pitch * 0.8, 40.0);

  Markup Shapes = Values.draw();
  for (auto [I, B] : llvm::enumerate(Bars)) {
    const double Middle = Left + (I + 0.5) * Pitch;
    unsigned Below = 0;
    for (auto [Class, Count] : B.Parts) {
      Below += Count;
      if (Count)
        Shapes += html(
            R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}"><title>{}</title></rect>)",
            Class, Middle - Thickness / 2, Values.y(Below), Thickness, Bottom - Values.y(Count),
            B.Tip);
    }
    if (I == 0 || I + 1 == Bars.size())
      Shapes += labelAt(std::min(Middle, Right - 8), B.Label);
  }
  return figure("chart", Width, Height, Shapes, Caption);
}

} // namespace lanesmith::report
