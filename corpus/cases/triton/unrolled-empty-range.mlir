// An unrolled loop whose end lies below its start, with a step of 2, runs its body.
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<2xf32, #l>
    %2 = lane.load range(-99, -1) seed 2 : tensor<i32>
    %3 = lane.scalar %2 : tensor<i32>
    %4 = lane.load range(2, 2) seed 242 : tensor<i32>
    %5 = lane.scalar %4 : tensor<i32>
    %c0_i32 = arith.constant 0 : i32
    scf.for %arg0 = %c0_i32 to %3 step %5  : i32 {
      lane.store %1 : tensor<f32>
    } {loop_unroll_factor = 4 : i32}
    return
  }
}
