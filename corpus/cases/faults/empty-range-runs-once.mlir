// Fails with --inject empty-range-runs-once.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.argument 0
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %0 step %c1_i32  : i32 {
      %1 = lane.splat %arg0 : tensor<1xi32, #l>
      lane.store %1 : tensor<1xi32, #l>
    }
    return
  }
}
