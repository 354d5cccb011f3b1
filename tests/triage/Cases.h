#pragma once

#include "ir/dialect/Case.h"

namespace lanesmith {

/// `Body` is the kernel's, and may use the input %in of the type !t.
inline std::string caseOf(llvm::StringRef Body, llvm::StringRef Callees = "") {
  return llvm::formatv(R"(#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
!t = tensor<32xi32, #l>
!b = !lane.buffer<32xi32>
lane.program version 1 sm_90 warps 1 ctas 1 {{
  {1}
  func.func @main() {{
    %in = lane.load range(1, 9) seed 5 : !t
    {0}
    return
  }
})",
                       Body, Callees);
}

inline std::string reductionBy(llvm::StringRef Combiner, llvm::StringRef Options = "") {
  return caseOf(
      llvm::formatv("%0 = lane.reduce {0} %in axis 0 {1} : !t\nlane.store %0 : tensor<i32>",
                    Combiner, Options)
          .str());
}

} // namespace lanesmith
