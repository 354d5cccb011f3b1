// LLVM converts a true i1 to the bf16 +1. As a signed number it is -1.
// expect: triton <3.8 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi1, #l>
    %1 = lane.convert %0 : tensor<2xi1, #l> to #l1
    %2 = arith.sitofp %1 : tensor<2xi1, #l1> to tensor<2xbf16, #l1>
    lane.store %2 : tensor<2xbf16, #l1>
    return
  }
}
