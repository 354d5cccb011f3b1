// The special forms of each architecture, as they stand in the PTX. No axis here leaves its warp, so
// there is no barrier and no scratch.
// DEFINE: %{arch} =
// DEFINE: %{prefixes} =
// DEFINE: %{check} = sed "s/version 1 sm_90/version 1 %{arch}/" "%s" > "%t.mlir" \
// DEFINE:   && lanesmith check --on sim "%t.mlir" && lanesmith compile "%t.mlir" \
// DEFINE:   | FileCheck "%s" --check-prefixes=CHECK,%{prefixes} --implicit-check-not='{{bar\.|\.shared[.:]}}'
// REDEFINE: %{arch} = sm_80
// REDEFINE: %{prefixes} = AMPERE,OLDER
// RUN: %{check}
// REDEFINE: %{arch} = sm_90
// REDEFINE: %{prefixes} = NEWER,OLDER
// RUN: %{check}
// REDEFINE: %{arch} = sm_100
// REDEFINE: %{prefixes} = NEWER,BLACKWELL
// RUN: %{check}

#registers = #lane.layout<register = [[1], [2], [4]], lane = [[0], [0], [0], [0], [0]], warp = [[0]]>
#lanes = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[0]]>
#copies = #lane.layout<lane = [[1], [0], [2], [0], [4]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  // CHECK-LABEL: .entry lane_ternary(
  // CHECK-COUNT-3: lop3.b32 {{.*}}, 150;
  func.func @ternary() {
    %x = lane.load bits seed 1 : tensor<8xi32, #registers>
    %r = lane.reduce xori %x axis 0 : tensor<8xi32, #registers>
    lane.store %r : tensor<i32>
    return
  }
  // CHECK-LABEL: .entry lane_packed_f16(
  // AMPERE-NOT: f16x2
  // NEWER-COUNT-3: add.rn.f16x2
  // CHECK: add.rn.f16 
  func.func @packed_f16() {
    %x = lane.load range(-8, 8) seed 1 : tensor<8xf16, #registers>
    %r = lane.reduce addf %x axis 0 : tensor<8xf16, #registers>
    lane.store %r : tensor<f16>
    return
  }
  // CHECK-LABEL: .entry lane_packed_bf16(
  // NEWER-COUNT-3: max.NaN.bf16x2
  // CHECK: max.NaN.bf16 
  func.func @packed_bf16() {
    %x = lane.load range(-8, 8) seed 1 : tensor<8xbf16, #registers>
    %r = lane.reduce maximumf %x axis 0 : tensor<8xbf16, #registers>
    lane.store %r : tensor<bf16>
    return
  }
  // CHECK-LABEL: .entry lane_packed_i16(
  // NEWER-COUNT-3: min.s16x2
  // CHECK: min.s16 
  func.func @packed_i16() {
    %x = lane.load range(-8, 8) seed 1 : tensor<8xi16, #registers>
    %r = lane.reduce minsi %x axis 0 : tensor<8xi16, #registers>
    lane.store %r : tensor<i16>
    return
  }
  // CHECK-LABEL: .entry lane_packed_f32(
  // OLDER-NOT: f32x2
  // BLACKWELL-COUNT-3: add.rn.f32x2
  // CHECK: add.rn.f32 
  func.func @packed_f32() {
    %x = lane.load range(-8, 8) seed 1 : tensor<8xf32, #registers>
    %r = lane.reduce addf %x axis 0 : tensor<8xf32, #registers>
    lane.store %r : tensor<f32>
    return
  }
  // CHECK-LABEL: .entry lane_redux_signed_byte(
  // CHECK-NOT: shfl
  // CHECK: redux.sync.min.s32
  func.func @redux_signed_byte() {
    %x = lane.load range(-8, 8) seed 1 : tensor<32xi8, #lanes>
    %r = lane.reduce minsi %x axis 0 : tensor<32xi8, #lanes>
    lane.store %r : tensor<i8>
    return
  }
  // CHECK-LABEL: .entry lane_redux_over_copies(
  // CHECK: redux.sync.max.u32
  func.func @redux_over_copies() {
    %x = lane.load range(-8, 8) seed 1 : tensor<8xi32, #copies>
    %r = lane.reduce maxui %x axis 0 : tensor<8xi32, #copies>
    lane.store %r : tensor<i32>
    return
  }
  // CHECK-LABEL: .entry lane_copies_would_count(
  // CHECK-NOT: redux.sync
  // CHECK-COUNT-3: shfl.sync.bfly
  func.func @copies_would_count() {
    %x = lane.load range(-8, 8) seed 1 : tensor<8xi32, #copies>
    %r = lane.reduce addi %x axis 0 : tensor<8xi32, #copies>
    lane.store %r : tensor<i32>
    return
  }
  // CHECK-LABEL: .entry lane_redux_f32(
  // OLDER-COUNT-5: shfl.sync.bfly
  // BLACKWELL: redux.sync.min.NaN.f32
  func.func @redux_f32() {
    %x = lane.load range(-8, 8) seed 1 : tensor<32xf32, #lanes>
    %r = lane.reduce minimumf %x axis 0 : tensor<32xf32, #lanes>
    lane.store %r : tensor<f32>
    return
  }
}
