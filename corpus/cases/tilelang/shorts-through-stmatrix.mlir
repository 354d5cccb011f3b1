// A fragment of int16 that goes to shared memory by stmatrix arrives as halves.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[8, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0]]>
#l1 = #lane.layout<register = [[8]], lane = [[0], [0], [0], [1], [2]], warp = [[4]]>
lane.program version 2 sm_100 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<16x8xi16, #l>
    %1 = lane.reduce addi %0 axis 1 : tensor<16x8xi16, #l>
    lane.store %1 : tensor<16xi16, #l1>
    %2 = lane.scan addi %0 axis 1 : tensor<16x8xi16, #l>
    lane.store %2 : tensor<16x8xi16, #l>
    return
  }
}
