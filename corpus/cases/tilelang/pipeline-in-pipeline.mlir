// A fragment between two stages of a pipeline gets versions that no loop may index.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LayoutInference: InternalError raised in InferLayout: Fragment buffer access with non-zero index [N] is not supported. Only fragment[N] access is allowed within T.Parallel loop.
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 2 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c1_i32_2 = arith.constant 1 : i32
      %1 = scf.for %arg1 = %c0_i32_0 to %c1_i32_1 step %c1_i32_2 iter_args(%arg2 = %0) -> (tensor<2xf32, #l>)  : i32 {
        %2 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
        scf.yield %2 : tensor<2xf32, #l>
      } {num_stages = 1 : i32}
      lane.store %1 : tensor<2xf32, #l>
    } {num_stages = 4 : i32}
    return
  }
}
