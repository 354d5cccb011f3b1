// In a cluster, a layout is to be carried into a loop.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in triton-nvidia-gpu-plan-cta: LLVM ERROR: Unexpected parent op of block argument
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<1xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c0_i32_0 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<1xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 3 : tensor<1xf32, #l>
      lane.store %arg1 : tensor<1xf32, #l>
      scf.yield %2 : tensor<1xf32, #l>
    } {as_while}
    return
  }
}
