// LLVM 22's NVPTX back end converts a float to i1 by asking whether its bits are zero.
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load range(0, 1) seed 1 : tensor<32xf32, #l>
    %y = arith.fptoui %x : tensor<32xf32, #l> to tensor<32xi1, #l>
    lane.store %y : tensor<32xi1, #l>
    return
  }
}
