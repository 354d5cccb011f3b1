// RUN: lanesmith-opt --lane-allocate --verify-diagnostics "%s"
// RUN: lanesmith-opt --lane-insert-barriers --verify-diagnostics "%s"

lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %again = arith.constant false
    // expected-error @+1 {{is control flow that this compiler cannot follow}}
    scf.while : () -> () {
      scf.condition(%again)
    } do {
      scf.yield
    }
    return
  }
}
