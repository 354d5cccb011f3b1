// RUN: lanesmith compile "%s" | FileCheck "%s"
// RUN: lanesmith check --on sim "%s"

#own = #lane.layout<register = [[1], [2]], lane = [[4], [8], [16], [32], [64]], block = [[128]]>
#blocks = #lane.layout<register = [[1], [2]], lane = [[128], [8], [16], [32], [64]], block = [[4]]>
!own = tensor<256xi32, #own>
!words = !lane.buffer<256xi32, volatile>
lane.program version 1 sm_90 warps 1 ctas 2 {
  // CHECK-LABEL: .entry lane_remote(
  // CHECK:      st.shared.v4.b32
  // CHECK:      barrier.cluster.arrive.aligned
  // CHECK-NEXT: barrier.cluster.wait.aligned
  // CHECK:      mapa.shared::cluster
  // CHECK:      ld.shared::cluster.v4.b32
  // CHECK:      barrier.cluster.arrive.aligned
  // CHECK-NEXT: barrier.cluster.wait.aligned
  // CHECK-NEXT: ret
  func.func @remote() {
    %x = lane.load bits seed 1 : !own
    %y = lane.convert %x : !own to #blocks
    lane.store %y : tensor<256xi32, #blocks>
    return
  }
  // A buffer stays volatile through a call and a view.
  // CHECK-LABEL: .func lane_reads_a_view(
  // CHECK-NOT:   ld.shared
  // CHECK:       ld.volatile.shared::cluster.b16
  // CHECK-NOT:   ld.shared
  func.func private @reads_a_view(%b: !words) {
    %half = lane.view %b at 512 : !words to !lane.buffer<256xi16, volatile>
    %y = lane.read %half : !lane.buffer<256xi16, volatile> to tensor<256xi16, #own>
    lane.store %y : tensor<256xi16, #own>
    return
  }
  // CHECK-LABEL: .entry lane_volatile(
  // CHECK:       st.volatile.shared::cluster.v4.b32
  // CHECK:       call.uni lane_reads_a_view
  func.func @volatile() {
    %x = lane.load bits seed 1 : !own
    %b = lane.alloc : !words
    lane.write %x to %b : !own to !words
    call @reads_a_view(%b) : (!words) -> ()
    return
  }
}
