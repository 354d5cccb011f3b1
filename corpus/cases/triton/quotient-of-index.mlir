// A 64-bit value that is computed from an index is divided by itself.
// expect: triton <3.8 compile-error
// expect-signature: compile-error in tritongpu-coalesce: Failures have been detected while processing an MLIR pass pipeline
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<1xi64, #l>
    %cst = arith.constant dense<-4> : tensor<1xi64, #l>
    %1 = arith.ori %0, %cst : tensor<1xi64, #l>
    %cst_0 = arith.constant dense<0> : tensor<1xi64, #l>
    %2 = arith.maxui %1, %cst_0 : tensor<1xi64, #l>
    %3 = arith.divsi %2, %2 : tensor<1xi64, #l>
    lane.store %3 : tensor<1xi64, #l>
    return
  }
}
