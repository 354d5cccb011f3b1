#include "campaign/report/LayoutPictures.h"

#include "ir/dialect/MemoryPlan.h"

#include <set>

using llvm::StringRef;

namespace lanesmith::report {

static constexpr unsigned CellWidth = 31, CellHeight = 19, MostRows = 16, MostColumns = WarpSize;
static constexpr unsigned CharacterWidth = 6, WarpColours = 8;

namespace {
struct Cell {
  std::string Text, Tip, Class;
};

/// A table of cells with a label for each row and column.
struct Grid {
  Markup draw(StringRef Kind, const Markup &Caption) const;

  std::vector<std::string> RowLabels, ColumnLabels;
  /// Row-major.
  std::vector<Cell> Cells;
};

/// The class that marks an element, or nothing.
using Marker = llvm::function_ref<StringRef(Bits Index)>;
} // namespace

Markup Grid::draw(StringRef Kind, const Markup &Caption) const {
  const size_t Left =
      std::ranges::max(RowLabels, {}, &std::string::size).size() * CharacterWidth + 8;
  const size_t Longest =
      std::ranges::max(Cells, {}, [](auto &C) { return C.Text.size(); }).Text.size();
  const size_t Width = std::max<size_t>(CellWidth, Longest * CharacterWidth + 2);
  const size_t Columns = ColumnLabels.size();
  Markup Shapes;
  for (auto [X, Label] : llvm::enumerate(ColumnLabels))
    Shapes +=
        html(R"(<text class="axis" x="{}" y="13">{}</text>)", Left + X * Width + Width / 2, Label);
  for (auto [Y, Label] : llvm::enumerate(RowLabels))
    Shapes += html(R"(<text class="axis end" x="{}" y="{}">{}</text>)", Left - 5,
                   (Y + 1) * CellHeight + 13, Label);
  for (auto [I, C] : llvm::enumerate(Cells)) {
    size_t X = Left + I % Columns * Width, Y = (I / Columns + 1) * CellHeight;
    Shapes +=
        html(R"(<g class="{}"><title>{}</title><rect x="{}" y="{}" width="{}" height="{}"/>)"
             R"(<text x="{}" y="{}">{}</text></g>)",
             C.Class, C.Tip, X, Y, Width - 2, CellHeight - 2, X + Width / 2 - 1, Y + 12, C.Text);
  }
  return figure(Kind, Left + Columns * Width, (RowLabels.size() + 1) * CellHeight, Shapes, Caption);
}

static unsigned lineOf(mlir::Operation *Op) {
  auto Place = llvm::dyn_cast<mlir::FileLineColLoc>(Op->getLoc());
  return Place ? Place.getLine() : 0;
}

static std::string elementName(const Shape &S, Bits Index) {
  return llvm::formatv("[{0}]", llvm::iterator_range(S.coordinates(Index)));
}

static std::string warpName(const Layout &L, Bits Location) {
  std::string Warp = "warp " + std::to_string(L.field(Location, Level::Warp));
  return L[Level::Block].empty()
             ? Warp
             : "CTA " + std::to_string(L.field(Location, Level::Block)) + " " + Warp;
}

/// All of a location but its lane.
static std::string rowName(const Layout &L, Bits Location) {
  return warpName(L, Location) + " reg " + std::to_string(L.field(Location, Level::Register));
}

static std::string warpClass(const Layout &L, Bits Location) {
  return "w" + std::to_string((Location >> L.offset(Level::Warp)) % WarpColours);
}

static std::string typeName(mlir::Value Tensor) {
  auto Type = llvm::cast<mlir::RankedTensorType>(Tensor.getType());
  std::string Name;
  for (int64_t Extent : Type.getShape())
    Name += std::to_string(Extent) + "x";
  return llvm::formatv("tensor<{0}{1}>", Name, Type.getElementType());
}

/// Each warp is given by its first location. Beyond so many, the colours repeat.
static Markup legendOf(const Layout &L, const std::set<Bits> &Warps) {
  Markup Legend;
  if (Warps.size() > 1 && Warps.size() <= WarpColours)
    for (Bits Warp : Warps)
      Legend +=
          html(R"( <span class="swatch {}">{}</span>)", warpClass(L, Warp), warpName(L, Warp));
  return Legend;
}

/// A window on the tensor that holds the element `Focus`. The last dimension runs across, and a
/// vector wraps.
static Markup byElement(const Layout &L, Bits Focus, Marker Mark, const Markup &Caption) {
  const Shape &S = L.shape();
  const uint64_t Across =
      S.rank() > 1 ? S.extents().back() : std::min<uint64_t>(S.size(), MostColumns);
  const uint64_t Columns = std::min<uint64_t>(Across, MostColumns);
  const uint64_t Rows = std::min<uint64_t>(S.size() / Across, MostRows);
  const uint64_t Left = llvm::alignDown(Focus % Across, Columns);
  const uint64_t Top = llvm::alignDown(Focus / Across, Rows);
  const LinearMap Holder = *L.map().invert();

  Grid G;
  std::set<Bits> Warps;
  for (uint64_t X = Left; X < Left + Columns; ++X)
    G.ColumnLabels.push_back(std::to_string(X));
  for (uint64_t Y = Top; Y < Top + Rows; ++Y) {
    Coordinates Start = S.coordinates(Y * Across);
    G.RowLabels.push_back(
        llvm::formatv("{0}", llvm::iterator_range(llvm::ArrayRef(Start).drop_back(S.rank() > 1))));
    for (uint64_t Index = Y * Across + Left; Index < Y * Across + Left + Columns; ++Index) {
      Bits Location = Holder.apply(Index), Lane = L.field(Location, Level::Lane);
      Warps.insert(Location & ~lowBits(L.offset(Level::Warp)));
      std::string Text = std::to_string(Lane);
      if (L.numRegisters() > 1)
        Text += ":" + std::to_string(L.field(Location, Level::Register));
      G.Cells.push_back(
          {Text,
           llvm::formatv("{0}: {1} lane {2}", elementName(S, Index), rowName(L, Location), Lane),
           warpClass(L, Location) + " " + Mark(Index).str()});
    }
  }
  Markup Notes;
  if (uint64_t Copies = bit(L.map().inputBits()) / S.size(); Copies > 1)
    Notes += html(" Each element has {} copies.", grouped(Copies));
  if (G.Cells.size() < S.size())
    Notes += html(" Shown: {} of {} elements.", G.Cells.size(), grouped(S.size()));
  return G.draw("layout-by-element", html("{}{}{}", Caption, Notes, legendOf(L, Warps)));
}

/// A row for each register of each warp. If they are too many, those with wrong values go first.
static Markup byRegister(const Layout &L, const std::set<Bits> &Wrong) {
  const LinearMap Map = L.map();
  const unsigned LaneShift = L.offset(Level::Lane);
  const Bits LaneMask = lowBits(LaneBits) << LaneShift, End = bit(Map.inputBits());
  std::set<Bits> Rows;
  for (Bits Location : Wrong)
    if (Rows.size() < MostRows)
      Rows.insert(Location & ~LaneMask);
  for (Bits Row = 0; Row < End && Rows.size() < MostRows; Row = ((Row | LaneMask) + 1) & ~LaneMask)
    Rows.insert(Row);

  Grid G;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    G.ColumnLabels.push_back(std::to_string(Lane));
  for (Bits Row : Rows) {
    G.RowLabels.push_back(rowName(L, Row));
    for (Bits Lane = 0; Lane < WarpSize; ++Lane) {
      Bits Location = Row | Lane << LaneShift, Index = Map.apply(Location);
      G.Cells.push_back(
          {std::to_string(Index),
           llvm::formatv("{0} lane {1}: {2}", rowName(L, Row), Lane, elementName(L.shape(), Index)),
           warpClass(L, Location) + (Wrong.contains(Location) ? " wrong" : "")});
    }
  }
  return G.draw("layout-by-register",
                html("<b>The same output by lane.</b> Each cell has the row-major index of its "
                     "element, in red if that copy is wrong.{}",
                     G.Cells.size() < End
                         ? html(" Shown: {} of {} rows.", Rows.size(), grouped(End / WarpSize))
                         : ""));
}

namespace {
class Painter {
public:
  explicit Painter(lane::ProgramOp Program) : Program(Program) {}

  void wrongOutput(lane::StoreOp Store, const Problem &P);
  /// For a case with no wrong output, the layouts that are likeliest to matter.
  void keyLayouts();

  Markup Figures;

private:
  Layout layoutOf(mlir::Value Tensor) { return Program.layoutOf(Tensor.getType()); }
  static Markup title(StringRef Role, mlir::Operation *Op, mlir::Value Tensor) {
    return html("<b>{} {} on line {}</b>, <code>{}</code>.", Role, Op->getName().getStringRef(),
                lineOf(Op), typeName(Tensor));
  }
  void reducedInto(lane::ReduceOp Reduce, const std::set<Bits> &WrongResults);
  void plain(StringRef Role, mlir::Operation *Op, mlir::Value Tensor);

  lane::ProgramOp Program;
  std::vector<Layout> Drawn;
};
} // namespace

void Painter::plain(StringRef Role, mlir::Operation *Op, mlir::Value Tensor) {
  constexpr size_t MostDrawn = 2;
  if (!lane::isLaneTensor(Tensor.getType()) || Drawn.size() >= MostDrawn ||
      llvm::is_contained(Drawn, layoutOf(Tensor)))
    return;
  Drawn.push_back(layoutOf(Tensor));
  Figures += byElement(Drawn.back(), 0, [](Bits) { return ""; }, title(Role, Op, Tensor));
}

void Painter::keyLayouts() {
  Program.walk([&](lane::ReduceOp Op) { plain("Operand of", Op, Op.getInputs().front()); });
  Program.walk([&](lane::ConvertOp Op) {
    plain("Operand of", Op, Op.getInputs().front());
    plain("Result of", Op, Op.getResults().front());
  });
  Program.walk([&](lane::WriteOp Op) { plain("Operand of", Op, Op.getValue()); });
  Program.walk([&](lane::ReadOp Op) { plain("Result of", Op, Op.getResult()); });
  if (Drawn.empty())
    Program.walk([&](mlir::Operation *Op) {
      for (mlir::Value Result : Op->getResults())
        plain("Result of", Op, Result);
    });
}

void Painter::reducedInto(lane::ReduceOp Reduce, const std::set<Bits> &WrongResults) {
  const mlir::Value Input = Reduce.getInputs().front();
  const Layout L = layoutOf(Input);
  const Shape &S = L.shape();
  const unsigned Axis = Reduce.getAxis();
  Coordinates Focus = S.without(Axis).coordinates(*WrongResults.begin());
  Focus.insert(Focus.begin() + Axis, 0);
  auto Mark = [&](Bits Index) -> StringRef {
    if (static_cast<int64_t>(S.coordinate(Index, Axis)) >= Reduce.getExtent())
      return "unused";
    return WrongResults.contains(S.indexWithout(Index, Axis)) ? "feeds" : "";
  };
  Figures += byElement(L, S.index(Focus), Mark,
                       html("{} Outlined: what axis {} combines into a wrong result.",
                            title("Operand of", Reduce, Input), Axis));
}

void Painter::wrongOutput(lane::StoreOp Store, const Problem &P) {
  const Layout L = layoutOf(Store.getValue());
  const LinearMap Map = L.map();
  std::set<Bits> Locations, Elements;
  for (Bits Location : P.Output->Locations) {
    Locations.insert(Location & lowBits(Map.inputBits()));
    Elements.insert(Map.apply(Location & lowBits(Map.inputBits())));
  }
  if (auto Reduce = Store.getValue().getDefiningOp<lane::ReduceOp>())
    reducedInto(Reduce, Elements);
  else if (auto Convert = Store.getValue().getDefiningOp<lane::ConvertOp>())
    plain("Operand of", Convert, Convert.getInputs().front());
  else
    keyLayouts();

  bool IsCut = P.Output->Locations.size() >= WrongOutput::MostLocations;
  Figures += byElement(
      L, *Elements.begin(), [&](Bits Index) { return Elements.contains(Index) ? "wrong" : ""; },
      html("{} Wrong, in red: {}{} of {}.", title("Output of", Store, Store.getValue()),
           IsCut ? "at least " : "", grouped(Elements.size()),
           amount(L.shape().size(), "element")));
  // The evidence names no register where the compiler was free to choose its own layout.
  if (StringRef(P.Detail).contains(" in register "))
    Figures += byRegister(L, Locations);
}

LayoutPictures layoutPictures(lane::ProgramOp Program, llvm::ArrayRef<Problem> Problems) {
  const lane::MemoryPlan Plan(Program);
  Painter Pictures(Program);
  std::vector<unsigned> WrongLines;
  for (const Problem &P : Problems) {
    if (!P.Output || P.Output->Number >= Plan.outputs().size() || P.Output->Locations.empty())
      continue;
    auto Store = llvm::dyn_cast<lane::StoreOp>(Plan.outputs().begin()[P.Output->Number].first);
    if (!Store)
      continue;
    if (WrongLines.empty())
      Pictures.wrongOutput(Store, P);
    WrongLines.push_back(lineOf(Store));
  }
  if (WrongLines.empty())
    Pictures.keyLayouts();
  return {std::move(Pictures.Figures), std::move(WrongLines)};
}

} // namespace lanesmith::report
