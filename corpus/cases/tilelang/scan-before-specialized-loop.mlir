// A scan before a specialised loop is left to the producer's and the consumer's threads together.
// expect: tilelang compile-error
// expect-signature: compile-error in NVRTC: NVRTC rejects TileLang's CUDA: static assertion failed
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.scan addf %0 axis 0 : tensor<2xf32, #l>
    lane.store %1 : tensor<2xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32_0 step %c1_i32  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l1>
      %3 = lane.reduce addf %2 axis 0 : tensor<4xf32, #l1>
      lane.store %3 : tensor<f32>
    } {num_stages = 2 : i32}
    return
  }
}
