// Plain Triton with two CTAs, and a kernel that leaves its stores to a callee.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in triton-nvidia-gpu-plan-cta: Assertion `stores.size() > N && "Cannot find store-like ops"' failed
// expect: triton pass
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func private @f0() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    lane.store %0 : tensor<f32>
    return
  }
  func.func @main() {
    call @f0() : () -> ()
    return
  }
}
