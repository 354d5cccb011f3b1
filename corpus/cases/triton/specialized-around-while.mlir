// A while loop stands between two products in a specialised loop.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `isa<>(Val) && "cast<>() argument of incompatible type!"' failed
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: LLVM ERROR: operation destroyed but still has uses
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
#l2 = #lane.layout<register = [[1, 0], [2, 0], [4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]]>
#l4 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [0, 0]]>
#l5 = #lane.layout<lane = [[0], [0], [0], [1], [0]]>
#l6 = #lane.layout<lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 4, 0], [1, 0, 0]]>
#l7 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]]>
#l8 = #lane.layout<register = [[2, 0, 0]], lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 4, 0], [1, 0, 0]]>
#l9 = #lane.layout<register = [[8, 0]], lane = [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0]]>
lane.program version 2 sm_120 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 6 : tensor<1x32xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<1x32xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 1 : tensor<1x16xf32, #l1>
      %3 = lane.splat %arg0 : tensor<16x32xi32, #l2>
      %4 = lane.load_at range(1, 99) seed 0 length 2 at %3 : tensor<16x32xf32, #l2> at tensor<16x32xi32, #l2>
      %5 = lane.dot %2, %4 plus %arg1 : tensor<1x16xf32, #l1>, tensor<16x32xf32, #l2> to tensor<1x32xf32, #l>
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c1_i32_2 = arith.constant 1 : i32
      %6 = scf.for %arg2 = %c0_i32_0 to %c1_i32_2 step %c1_i32_1 iter_args(%arg3 = %5) -> (tensor<1x32xf32, #l>)  : i32 {
        %c1_i32_5 = arith.constant 1 : i32
        %c0_i32_6 = arith.constant 0 : i32
        %offsets_7, %mask_8 = lane.window at[%c1_i32_5, %c0_i32_6] of [68, 43] : tensor<1x4xi32, #l3>
        %cst_9 = arith.constant dense<0.000000e+00> : tensor<1x4xf32, #l3>
        %19 = lane.load_at range(1, 99) seed 0 length 52 at %offsets_7 if %mask_8 else %cst_9 : tensor<1x4xf32, #l3> at tensor<1x4xi32, #l3>
        lane.store %19 : tensor<1x4xf32, #l3>
        %20 = lane.load range(1, 99) seed 4 : tensor<1x32xf32, #l>
        scf.yield %20 : tensor<1x32xf32, #l>
      } {as_while}
      lane.store %6 : tensor<1x32xf32, #l>
      %7 = lane.load range(1, 99) seed 7 : tensor<1x4xf32, #l3>
      %8 = lane.load range(1, 99) seed 3 : tensor<1x16xf16, #l1>
      %c0_i32_3 = arith.constant 0 : i32
      %c0_i32_4 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%c0_i32_4, %c0_i32_3] of [230, 16] : tensor<2x8xi32, #l4>
      %cst = arith.constant dense<0.000000e+00> : tensor<2x8xf16, #l4>
      %9 = lane.load_at range(1, 99) seed 0 length 24 at %offsets if %mask else %cst : tensor<2x8xf16, #l4> at tensor<2x8xi32, #l4>
      %10 = lane.splat %arg0 : tensor<2xi32, #l5>
      %11 = lane.broadcast %10 axis 1 : tensor<2x8xi32, #l4>
      %12 = lane.load_at range(1, 99) seed 0 length 2 at %11 : tensor<2x8xf16, #l4> at tensor<2x8xi32, #l4>
      %13 = lane.join %9, %12 : tensor<2x8xf16, #l4> to tensor<2x8x2xf16, #l6>
      %14 = lane.reshape %13 : tensor<2x8x2xf16, #l6> to tensor<4x8xf16, #l7>
      %15 = lane.load range(1, 99) seed 2 : tensor<4x8xf16, #l7>
      %16 = lane.join %14, %15 : tensor<4x8xf16, #l7> to tensor<4x8x2xf16, #l8>
      %17 = lane.reshape %16 : tensor<4x8x2xf16, #l8> to tensor<16x4xf16, #l9>
      %18 = lane.dot %8, %17 plus %7 : tensor<1x16xf16, #l1>, tensor<16x4xf16, #l9> to tensor<1x4xf32, #l3>
      lane.store %18 : tensor<1x4xf32, #l3>
      scf.yield %5 : tensor<1x32xf32, #l>
    } {warp_specialize}
    return
  }
}
