// Fails with --inject histogram-counts-copies.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 2 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1xi32, #l>
    %1 = lane.histogram %0 : tensor<1xi32, #l> to tensor<1xi32, #l>
    lane.store %1 : tensor<1xi32, #l>
    return
  }
}
