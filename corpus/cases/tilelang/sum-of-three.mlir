// The threads are no multiple of the elements that they reduce.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: InternalError raised in Lower: Check failed: (!analyzer->CanProve(dst_layout->ReplicateExtent() > red_layout->ReplicateExtent()))
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_80 warps 1 ctas 1 ragged [3] {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<4xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
