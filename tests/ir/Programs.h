#pragma once

// Small programs for tests, written without their layouts.

#include "ir/dialect/Case.h"

#include "llvm/Support/Regex.h"
#include "llvm/Support/ScopedPrinter.h"

#include <gmock/gmock.h>

namespace lanesmith {

inline constexpr std::array IntegerTypes = {"i1", "i8", "i16", "i32", "i64"};
inline constexpr std::array FloatTypes = {"f16", "bf16", "f32", "f64"};

inline std::string kernel(const std::string &Body, const std::string &Name = "main") {
  return "func.func @" + Name + "() {\n" + Body + "\nreturn\n}\n";
}

inline std::string program(const std::string &Functions,
                           const std::string &Launch = "sm_90 warps 1 ctas 1 arena 256") {
  return "lane.program version 2 " + Launch + " {\n" + Functions + "}\n";
}

inline std::string replaced(std::string Text, const std::string &From, const std::string &To) {
  for (size_t At = 0; (At = Text.find(From, At)) != std::string::npos; At += To.size())
    Text.replace(At, From.size(), To);
  return Text;
}

class ProgramTest : public testing::Test {
protected:
  /// Turns each `tile<4x8xi32>` into a tensor that lies across one warp's lanes, then registers.
  std::string withLayouts(std::string Text) {
    llvm::Regex Tile("tile<(([0-9]+x)+)([a-z0-9]+)>");
    for (llvm::SmallVector<llvm::StringRef> Parts; Tile.match(Text, &Parts);) {
      Coordinates Extents;
      for (llvm::StringRef Extent : llvm::split(Parts[1].drop_back(), 'x'))
        Extents.push_back(std::stoi(Extent.str()));
      Layout L{Shape(Extents)};
      for (unsigned I = 0; I < std::max(LaneBits, L.shape().indexBits()); ++I)
        L[I < LaneBits ? Level::Lane : Level::Register].push_back(bit(I) % L.shape().size());
      std::string Encoding = llvm::to_string(mlir::Attribute(lane::LayoutAttr::get(&*Context, L)));
      Text = replaced(Text, Parts[0].str(),
                      ("tensor<" + Parts[1] + Parts[3] + ", " + Encoding + ">").str());
    }
    return Text;
  }

  /// Ends the tests if `Text` is no case. The program lives as long as the test.
  lane::ProgramOp parse(const std::string &Text) {
    llvm::ExitOnError Unwrap("invalid test program:\n" + Text);
    return *Programs.emplace_back(Unwrap(lane::parseCase(withLayouts(Text), "t.mlir", *Context)));
  }

  /// The op before the last kernel's return.
  mlir::Operation *lastOp(const std::string &Body) {
    return parse(program(kernel(Body))).getKernels().back().front().back().getPrevNode();
  }

  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();

private:
  std::vector<lane::OwnedProgram> Programs;
};

} // namespace lanesmith
