// Fails with --inject slice-overlaps-scratch.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 arena 8 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.convert %0 : tensor<2xf32, #l> to #l1
    lane.store %1 : tensor<2xf32, #l1>
    %2 = lane.slice at 0 : !lane.buffer<2xf32>
    lane.write %0 to %2 : tensor<2xf32, #l> to !lane.buffer<2xf32>
    return
  }
}
