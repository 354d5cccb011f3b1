// LLVM 22's NVPTX back end converts a true i1 to the bf16 +1 on sm_90. As a signed number it is -1.
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load bits seed 1 : tensor<32xi1, #l>
    %y = arith.sitofp %x : tensor<32xi1, #l> to tensor<32xbf16, #l>
    lane.store %y : tensor<32xbf16, #l>
    return
  }
}
