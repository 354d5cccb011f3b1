// RUN: lanesmith-opt "%s" --lane-lower-memory --lane-distribute --lane-to-llvm \
// RUN:   | FileCheck "%s" --implicit-check-not=lane.program
// RUN: lanesmith compile "%s" | FileCheck "%s" --check-prefix=PTX

// CHECK: llvm.mlir.global external @dynamic_shared() {addr_space = 3 : i32, alignment = 16 : i64}
// CHECK: llvm.func internal @lane_add() attributes {convergent, no_inline
// CHECK: llvm.func @lane_main({{.*}} attributes {nvvm.cluster_dim = array<i32: 4, 1, 1>, nvvm.kernel, nvvm.reqntid = array<i32: 256, 1, 1>}
// CHECK: llvm.call @lane_add()

// PTX:     .target sm_90
// PTX:     .func lane_add
// PTX:     .entry lane_main
// PTX-DAG: .reqntid 256, 1, 1
// PTX-DAG: .reqnctapercluster 4, 1, 1
// PTX:     call.uni lane_add
lane.program version 1 sm_90 warps 8 ctas 4 {
  func.func private @add() {
    return
  }
  func.func @main() {
    call @add() : () -> ()
    return
  }
}
