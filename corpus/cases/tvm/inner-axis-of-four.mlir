// DLight cannot schedule a sum along an inner axis of a tensor of rank 4.
// expect: tvm <0.27 compile-error
// expect-signature: compile-error in ApplyDefaultSchedule: ScheduleError raised in Bind: ScheduleError: An error occurred in the schedule primitive 'bind'.
// expect: tvm pass
// expect: * pass|refused
#l = #lane.layout<register = [[0, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 0]], lane = [[0, 0, 0, 1], [0, 0, 0, 2], [0, 0, 0, 4], [0, 0, 0, 8], [0, 0, 0, 16]]>
#l1 = #lane.layout<register = [[0, 1, 0], [1, 0, 0]], lane = [[0, 0, 1], [0, 0, 2], [0, 0, 4], [0, 0, 8], [0, 0, 16]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x2x2x32xf32, #l>
    %1 = lane.reduce addf %0 axis 2 : tensor<2x2x2x32xf32, #l>
    lane.store %1 : tensor<2x2x32xf32, #l1>
    return
  }
}
