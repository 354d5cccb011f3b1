// The analysis of addresses skips a loop that never runs, and the lowering of its load asks
// anyway.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: Assertion `idx < size()' failed
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c0_i32_0 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<1xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<1xf32, #l>
      scf.yield %2 : tensor<1xf32, #l>
    }
    lane.store %1 : tensor<1xf32, #l>
    return
  }
}
