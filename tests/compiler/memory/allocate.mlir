// RUN: lanesmith-opt "%s" --lane-lower-accesses --lane-allocate | FileCheck "%s"

#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
!t = tensor<32xi32, #l>
!b = !lane.buffer<32xi32>
lane.program version 1 sm_90 warps 1 ctas 1 arena 40 {
  // A callee's frame starts at 0, whatever the arena.
  // CHECK-LABEL: @leaf
  // CHECK-SAME:  lane.frame = 128
  // CHECK:       lane.alloc at 0
  func.func private @leaf(%x: !t) {
    %b = lane.alloc : !b
    lane.write %x to %b : !t to !b
    return
  }
  // CHECK-LABEL: @middle
  // CHECK-SAME:  lane.frame = 256
  // CHECK:       lane.alloc at 0
  // CHECK:       call @leaf{{.*}}lane.offset = 128
  // CHECK:       call @leaf{{.*}}lane.offset = 0
  func.func private @middle(%x: !t) {
    %b = lane.alloc : !b
    call @leaf(%x) : (!t) -> ()
    lane.write %x to %b : !t to !b
    call @leaf(%x) : (!t) -> ()
    return
  }
  // The kernel's frame starts after the arena, aligned for vectors.
  // CHECK-LABEL: @one_after_another
  // CHECK-SAME:  lane.frame = 176
  // CHECK:       lane.alloc at 48
  // CHECK:       lane.alloc at 48
  func.func @one_after_another() {
    %x = lane.load bits seed 1 : !t
    %a = lane.alloc : !b
    lane.write %x to %a : !t to !b
    %b = lane.alloc : !b
    lane.write %x to %b : !t to !b
    return
  }
  // CHECK-LABEL: @alive_through_a_view
  // CHECK: lane.alloc at 48
  // CHECK: lane.alloc at 176
  func.func @alive_through_a_view() {
    %x = lane.load bits seed 1 : !t
    %a = lane.alloc : !b
    %view = lane.view %a at 0 : !b to !b
    %b = lane.alloc : !b
    lane.write %x to %b : !t to !b
    lane.write %x to %view : !t to !b
    return
  }
  // CHECK-LABEL: @alive_round_a_loop
  // CHECK: lane.alloc at 48
  // CHECK: lane.alloc at 176
  func.func @alive_round_a_loop() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %a = lane.alloc : !b
    scf.for %i = %c0 to %c2 step %c1 : i32 {
      %x = lane.read %a : !b to !t
      %b = lane.alloc : !b
      lane.write %x to %b : !t to !b
    }
    return
  }
}
