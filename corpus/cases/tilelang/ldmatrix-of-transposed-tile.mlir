// A copy from a tile whose layout is transposed uses an ldmatrix that reads rows.
// expect: tilelang bad-access
// expect: * pass|refused
#l = #lane.layout<register = [[4, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]]>
#l1 = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 4], [1, 0], [2, 0], [4, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<8x8xi16, #l>
    %1 = lane.alloc {transposed} : !lane.buffer<8x8xi16>
    lane.write %0 to %1 : tensor<8x8xi16, #l> to !lane.buffer<8x8xi16>
    %2 = lane.read %1 : !lane.buffer<8x8xi16> to tensor<8x8xi16, #l1>
    lane.store %2 : tensor<8x8xi16, #l1>
    return
  }
}
