// A flattened nest whose outer loop yields one value twice.
// expect: triton <3.7 compile-error
// expect-signature: compile-error in tritongpu-fuse-nested-loops: 'scf.if' op region control flow edge from Region #N to parent results: source has N operands, but target successor needs N
// expect: triton pass
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func private @f1() {
    return
  }
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<i32>
    %1 = lane.load range(1, 99) seed 3 : tensor<i32>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %2:2 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %1, %arg2 = %0) -> (tensor<i32>, tensor<i32>)  : i32 {
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32_2 = arith.constant 2 : i32
      scf.for %arg3 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1  : i32 {
        func.call @f1() : () -> ()
      }
      %3 = arith.subi %arg1, %0 : tensor<i32>
      scf.yield %3, %3 : tensor<i32>, tensor<i32>
    } {flatten}
    lane.store %2#1 : tensor<i32>
    return
  }
}
