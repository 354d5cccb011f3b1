// One kernel alone uses these, but one has two elements and the other is written in a loop of two.
!t = tensor<2xi32, #lane.layout<lane = [[1], [0], [0], [0], [0]]>>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load bits seed 1 : !t
    %wide = lane.temporary "wide" : !lane.buffer<2xi32, global>
    lane.write %x to %wide : !t to !lane.buffer<2xi32, global>
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %repeated = lane.temporary "repeated" : !lane.buffer<i32, global>
    scf.for %i = %c0 to %c2 step %c1 : i32 {
      %y = lane.load bits seed 1 : tensor<i32>
      lane.write %y to %repeated : tensor<i32> to !lane.buffer<i32, global>
    }
    return
  }
}
