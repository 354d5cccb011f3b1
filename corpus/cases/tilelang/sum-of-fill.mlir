// A fragment that is only filled and reduced gets no layout.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LayoutInference: InternalError raised in Run: Check failed: layout_map.count(buffer) != N (N vs. N)
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %cst = arith.constant dense<0.000000e+00> : tensor<2xf32, #l>
    %0 = lane.reduce addf %cst axis 0 : tensor<2xf32, #l>
    lane.store %0 : tensor<f32>
    return
  }
}
