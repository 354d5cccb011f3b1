// Fails with --inject reshape-without-conversion.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [1], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.reshape %0 : tensor<2xf32, #l> to tensor<2xf32, #l1>
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
