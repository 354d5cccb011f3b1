// A reshape to rank 1 may reorder the values of an argmax, but not its indices.
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[8, 0]], lane = [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0]]>
#l1 = #lane.layout<register = [[1], [2], [4], [8], [16], [32]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_80 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<16x4xf32, #l>
    %1 = lane.reshape %0 : tensor<16x4xf32, #l> to tensor<64xf32, #l1>
    %2 = lane.load range(1, 99) seed 1 : tensor<64xi32, #l1>
    %3:2 = lane.reduce argmax %1, %2 axis 0 : tensor<64xf32, #l1>, tensor<64xi32, #l1>
    lane.store %3#1 : tensor<i32>
    return
  }
}
