// RUN: lanesmith-opt --lane-distribute --verify-diagnostics "%s"

lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{has no lowering to the registers of one thread}}
    %x = lane.load bits seed 1 : tensor<i32>
    return
  }
}
