// The consumer of a specialised loop needs a barrier in a loop with a variable step, and its threads are miscounted.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.ThreadSync: InternalError raised in ProcessSharedSync_: [ThreadSync] Cannot lower a required shared-memory sync inside a divergent region with N participating threads (not a multiple of N). Make the guarded threa
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]], warp = [[0], [0]]>
#l2 = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]], warp = [[0], [0]]>
#l3 = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[0], [0]]>
lane.program version 2 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 11 : tensor<f32>
    %1 = lane.load range(1, 99) seed 5 : tensor<i32>
    %2 = lane.scalar %1 : tensor<i32>
    %c2_i32 = arith.constant 2 : i32
    %3 = lane.load range(1, 99) seed 1 : tensor<i32>
    %4 = lane.scalar %3 : tensor<i32>
    %5 = scf.for %arg0 = %2 to %c2_i32 step %4 iter_args(%arg1 = %0) -> (tensor<f32>)  : i32 {
      lane.store %0 : tensor<f32>
      %8 = arith.addf %arg1, %0 : tensor<f32>
      scf.yield %8 : tensor<f32>
    }
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32_0 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32_0 step %c1_i32  : i32 {
      %8 = lane.load range(1, 99) seed 7 : tensor<2x4xf32, #l>
      %9 = lane.reduce addf %8 axis 0 : tensor<2x4xf32, #l>
      lane.store %9 : tensor<4xf32, #l1>
    } {num_stages = 4 : i32}
    %6 = lane.scalar %3 : tensor<i32>
    %c2_i32_1 = arith.constant 2 : i32
    %7 = lane.scalar %1 : tensor<i32>
    scf.for %arg0 = %6 to %c2_i32_1 step %7  : i32 {
      %c0_i32_2 = arith.constant 0 : i32
      %c1_i32_3 = arith.constant 1 : i32
      %c2_i32_4 = arith.constant 2 : i32
      scf.for %arg1 = %c0_i32_2 to %c2_i32_4 step %c1_i32_3  : i32 {
        %8 = lane.load range(1, 99) seed 8 : tensor<2xf32, #l2>
        %9 = lane.reduce addf %8 axis 0 : tensor<2xf32, #l2>
        lane.store %9 : tensor<f32>
        %10 = lane.load range(1, 99) seed 10 : tensor<1xi8, #l3>
        %11 = lane.from_fp8 e4m3 %10 : tensor<1xi8, #l3> to tensor<1xf32, #l3>
        lane.store %11 : tensor<1xf32, #l3>
      } {num_stages = 1 : i32}
    }
    return
  }
}
