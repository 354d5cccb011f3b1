// Fails with --inject warp-barrier-clears-cta.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [4], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<8x8xi16, #l>
    %1 = lane.reduce addi %0 axis 0 allreduce : tensor<8x8xi16, #l>
    lane.store %1 : tensor<8xi16, #l1>
    return
  }
}
