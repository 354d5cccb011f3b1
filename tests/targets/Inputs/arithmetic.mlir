// Sums of rows, a cast and an index meet loads, though Mosaic GPU holds each in a layout of its own.
#tile = #lane.layout<register = [[0, 1], [0, 2]], lane = [[0, 4], [0, 8], [1, 0], [2, 0], [4, 0]], warp = [[8, 0], [16, 0]]>
#rows = #lane.layout<lane = [[0], [0], [1], [2], [4]], warp = [[8], [16]]>
!wide = tensor<32x16xi64, #tile>
!tile = tensor<32x16xi32, #tile>
!rows = tensor<32xi32, #rows>
lane.program version 2 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %wide = lane.load range(-99, 99) seed 1 : !wide
    %x = arith.trunci %wide : !wide to !tile
    %divisors = lane.load range(1, 9) seed 2 : !tile
    %rest = arith.remsi %x, %divisors : !tile
    %column = lane.iota axis 1 : !tile
    %below = arith.cmpi ult, %rest, %column : !tile
    %least = arith.select %below, %rest, %column : tensor<32x16xi1, #tile>, !tile
    %sums = lane.reduce addi %least axis 1 : !tile
    %three = arith.constant dense<3> : !rows
    %scaled = arith.muli %sums, %three : !rows
    %bias = lane.load range(-9, 9) seed 3 : !rows
    %y = arith.subi %scaled, %bias : !rows
    lane.store %y : !rows
    return
  }
}
