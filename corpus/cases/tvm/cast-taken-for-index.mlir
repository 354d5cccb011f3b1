// The argmax of negative sums.
// expect: tvm wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [1, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0], [1], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 2 : tensor<2x2xi32, #l>
    %1 = lane.reduce addi %0 axis 1 : tensor<2x2xi32, #l>
    %2 = lane.load range(1, 99) seed 3 : tensor<2xi32, #l1>
    %3:2 = lane.reduce argmax %1, %2 axis 0 : tensor<2xi32, #l1>, tensor<2xi32, #l1>
    lane.store %3#0 : tensor<i32>
    return
  }
}
