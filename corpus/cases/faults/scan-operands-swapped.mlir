// Fails with --inject scan-operands-swapped.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi32, #l>
    %1:2 = lane.scan affine %0, %0 axis 0 : tensor<2xi32, #l>, tensor<2xi32, #l>
    lane.store %1#1 : tensor<2xi32, #l>
    return
  }
}
