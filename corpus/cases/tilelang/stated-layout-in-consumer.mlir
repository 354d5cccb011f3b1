// A stated layout keeps its threads when warp specialisation moves the code to others.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: InternalError raised in ResolveAllReduceThreadRange: Check failed: base >= *block_min (N vs. N) : tl.reduce: scalar AllReduce participating thread range starts before the CTA thread bounds
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]], warp = [[0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
lane.program version 2 sm_90 warps 2 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32_0 step %c1_i32  : i32 {
      %2 = lane.load range(1, 99) seed 3 : tensor<4xf32, #l>
      %3 = lane.load range(1, 99) seed 4 : tensor<4xi32, #l>
      lane.store_at %2 to range(-91, -91) seed 0 length 100 at %3 : tensor<4xf32, #l> at tensor<4xi32, #l>
    } {num_stages = 1 : i32}
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l1>
    %1 = lane.reduce addf %0 axis 0 : tensor<2xf32, #l1>
    lane.store %1 : tensor<f32>
    return
  }
}
