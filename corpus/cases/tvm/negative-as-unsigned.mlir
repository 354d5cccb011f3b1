// A true is -1, which the sum takes as an unsigned byte.
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi1, #l>
    %1 = lane.reduce addi %0 axis 0 : tensor<2xi1, #l>
    lane.store %1 : tensor<i1>
    return
  }
}
