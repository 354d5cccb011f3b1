// RUN: lanesmith-opt "%s" --lane-lower-accesses | FileCheck "%s"
// RUN: lanesmith-opt "%s" --lane-lower-accesses --lane-allocate --lane-lower-memory \
// RUN:   | FileCheck "%s" --check-prefix=POINTERS

!t = tensor<32xi16, #lane.layout<register = [[0], [1]], lane = [[2], [0], [4], [8], [16]]>>
!b = !lane.buffer<32xi16>
lane.program version 1 sm_90 warps 1 ctas 1 arena 128 {
  // A callee takes the buffers of the launch that it uses, and its frame.
  // POINTERS-LABEL: @callee
  // POINTERS-SAME:  (%arg0: !llvm.ptr<3>, %arg1: !llvm.ptr<1>, %arg2: !llvm.ptr<3>)
  func.func private @callee(%theirs: !b) {
    %x = lane.read %theirs : !b to !t
    %own = lane.alloc : !b
    lane.write %x to %own : !t to !b
    lane.store %x : !t
    return
  }
  // Each element is read once and written by one thread, as wide as alignment allows. An output has
  // a slot for every copy, after its guard zone.
  // CHECK-LABEL: @main
  // CHECK: %{{.*}}:2 = simt.gather {{.*}} width 2 : !lane.buffer<32xi16, global>
  // CHECK: simt.scatter {{.*}} idle 2 width 2 : !lane.buffer<32xi16>
  // CHECK: simt.scatter {{.*}} idle 2 : !lane.buffer<32xi16>
  // CHECK: simt.global output at 768 : !lane.buffer<128xi16, global>
  // POINTERS-LABEL: @main
  // POINTERS-SAME:  (%arg0: !llvm.ptr<1>, %[[OUT:.*]]: !llvm.ptr<1>, %arg2: !llvm.ptr<1>, %arg3: !llvm.ptr<1>)
  // POINTERS:       %[[BASE:.*]] = llvm.mlir.addressof @dynamic_shared
  // POINTERS:       %[[BUFFER:.*]] = llvm.getelementptr %[[BASE]][128]
  // POINTERS:       %[[FRAME:.*]] = llvm.getelementptr %[[BASE]][192]
  // POINTERS-NEXT:  call @callee(%[[BUFFER]], %[[OUT]], %[[FRAME]])
  func.func @main() {
    %x = lane.load bits seed 1 : !t
    %aligned = lane.alloc : !b
    lane.write %x to %aligned : !t to !b
    %odd = lane.slice at 2 : !b
    lane.write %x to %odd : !t to !b
    call @callee(%aligned) : (!b) -> ()
    lane.store %x : !t
    return
  }
}
