// A bitcast of a scalar, under Warpgroup semantics.
// expect: mosaic compile-error
// expect-signature: compile-error in lower_jaxpr_to_module: AssertionError raised in write_env: Scalars must be represented by non-vector types, got: vector<>
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<i32>
    %1 = arith.minui %0, %0 : tensor<i32>
    lane.store %1 : tensor<i32>
    return
  }
}
