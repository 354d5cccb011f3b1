// Fails with --inject zero-block-bases-merged.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[0], [0], [1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], block = [[0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 8 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %1 = lane.convert %0 : tensor<2xf32, #l> to #l1
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
