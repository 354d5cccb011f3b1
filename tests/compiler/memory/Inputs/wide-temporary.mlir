// One kernel alone uses it, but its two elements lie in different threads.
!t = tensor<2xi32, #lane.layout<lane = [[1], [0], [0], [0], [0]]>>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load bits seed 1 : !t
    %wide = lane.temporary "wide" : !lane.buffer<2xi32, global>
    lane.write %x to %wide : !t to !lane.buffer<2xi32, global>
    return
  }
}
