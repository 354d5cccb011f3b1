// The reshape that ends tl.flip may reorder the values of an argmax, but not its indices.
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2], [4], [8], [16], [32]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_100 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<64xi32, #l>
    %1 = lane.flip %0 axis 0 : tensor<64xi32, #l>
    %2:2 = lane.reduce argmax %1, %0 axis 0 : tensor<64xi32, #l>, tensor<64xi32, #l>
    lane.store %2#1 : tensor<i32>
    return
  }
}
