// Plain Triton with two CTAs, and stores of a vector and of a matrix.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in triton-nvidia-gpu-plan-cta: Assertion `succeeded( ConcreteT::verifyInvariants(getDefaultDiagnosticEmitFn(ctx), args...))' failed
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[0]]>
#l1 = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1xf32, #l>
    lane.store %0 : tensor<1xf32, #l>
    %1 = lane.load range(1, 99) seed 2 : tensor<1x1xf32, #l1>
    lane.store %1 : tensor<1x1xf32, #l1>
    return
  }
}
