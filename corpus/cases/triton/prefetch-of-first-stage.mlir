// Every trip of a pipelined product reads the buffers of its first stage.
// expect: triton <3.8 pass
// expect: triton race
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], warp = [[0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]], warp = [[0, 0]]>
#l2 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 0]], warp = [[0, 0]]>
lane.program version 2 sm_80 warps 2 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1x1xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<1x1xf32, #l>)  : i32 {
      %3 = lane.load range(1, 99) seed 4 : tensor<f32>
      %4 = arith.truncf %3 : tensor<f32> to tensor<f16>
      lane.store %4 : tensor<f16>
      %5 = lane.load range(1, 99) seed 6 : tensor<1x16xf32, #l1>
      %6 = lane.load range(1, 99) seed 2 : tensor<16x1xf32, #l2>
      %7 = lane.dot %5, %6 plus %arg1 : tensor<1x16xf32, #l1>, tensor<16x1xf32, #l2> to tensor<1x1xf32, #l>
      scf.yield %7 : tensor<1x1xf32, #l>
    }
    %c0_i32_0 = arith.constant 0 : i32
    %c1_i32_1 = arith.constant 1 : i32
    %c2_i32_2 = arith.constant 2 : i32
    %2 = scf.for %arg0 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1 iter_args(%arg1 = %1) -> (tensor<1x1xf32, #l>)  : i32 {
      %3 = lane.load range(1, 99) seed 3 : tensor<f32>
      lane.store %3 : tensor<f32>
      %4 = lane.load range(1, 99) seed 5 : tensor<1x1xf32, #l>
      scf.yield %4 : tensor<1x1xf32, #l>
    }
    lane.store %2 : tensor<1x1xf32, #l>
    return
  }
}
