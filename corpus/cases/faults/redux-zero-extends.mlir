// Fails with --inject redux-zero-extends.
// expect: reference pass
// expect: tvm race
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(-3, 3) seed 1 : tensor<4xi16, #l>
    %1 = lane.reduce maxsi %0 axis 0 : tensor<4xi16, #l>
    lane.store %1 : tensor<i16>
    return
  }
}
