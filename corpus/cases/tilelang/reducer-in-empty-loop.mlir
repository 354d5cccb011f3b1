// A reducer whose uses the compiler removes is taken for an unfinished one.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.CanonicalizeLegacyReducer: InternalError raised in VisitStmt_: Check failed: (entry.phase == Phase::kFinalized)
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c0_i32_0 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
      %1 = lane.reduce addf %0 axis 0 allreduce : tensor<2xf32, #l>
      lane.store %1 : tensor<f32>
    }
    return
  }
}
