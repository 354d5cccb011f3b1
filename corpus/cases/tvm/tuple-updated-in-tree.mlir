// In the all-reduce's tree too, the index is chosen by a value that has already been updated.
// expect: tvm race
// expect-signature: wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2], [4], [8], [16], [32]], lane = [[0], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<64xf32, #l>
    %1 = lane.load range(1, 99) seed 3 : tensor<64xi32, #l>
    %2 = lane.load range(1, 99) seed 4 : tensor<64xi16, #l>
    %3:3 = lane.reduce argmax, addi %0, %1, %2 axis 0 allreduce : tensor<64xf32, #l>, tensor<64xi32, #l>, tensor<64xi16, #l>
    lane.store %3#1 : tensor<i32>
    return
  }
}
