// The lane bits of axis 0 are not adjacent, and one region is profiled inside another.
#l = #lane.layout<lane = [[1, 0], [0, 1], [2, 0], [0, 2], [4, 0]], warp = [[0, 4]]>
#row = #lane.layout<lane = [[0], [1], [0], [2], [0]], warp = [[4]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    lane.record begin "all"
    %0 = lane.load bits seed 1 : tensor<8x8xi32, #l>
    %1 = arith.muli %0, %0 : tensor<8x8xi32, #l>
    lane.record begin "sum"
    %2 = lane.reduce addi %1 axis 0 : tensor<8x8xi32, #l>
    lane.record end "sum"
    lane.store %2 : tensor<8xi32, #row>
    lane.record end "all"
    return
  }
}
