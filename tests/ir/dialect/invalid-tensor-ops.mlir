// The rules of the ops on tensors.
// RUN: lanesmith-opt --split-input-file --verify-diagnostics "%s"

// expected-error @+1 {{must be tensor with a lane layout, or of rank 0}}
%0 = lane.load bits seed 0 : tensor<4xi8>

// -----
// expected-error @+1 {{needs dense values}}
%0 = lane.load values sparse<1, 1> : tensor<i8> : tensor<i8>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{needs values of type 'tensor<4xi8>'}}
%0 = lane.load values dense<1> : tensor<2xi8> : tensor<4xi8, #l>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{needs an integer type, found 'f32'}}
%0 = lane.iota axis 0 : tensor<4xf32, #l>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{needs an axis below the rank 1, found 1}}
%0 = lane.iota axis 1 : tensor<4xi8, #l>

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: i8) {
    // expected-error @+1 {{needs a tensor with a layout}}
    %0 = lane.reduce addi %a axis 0 : i8
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs an axis below the rank 1, found 1}}
    %0 = lane.reduce addi %a axis 1 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{unknown combiner 'subi'}}
    %0 = lane.reduce subi %a axis 0 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{the combiners do not fit}}
    %0 = lane.reduce addf %a axis 0 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{the combiners do not fit}}
    %0 = lane.reduce argmin %a axis 0 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{the combiners do not fit}}
    %0:2 = lane.reduce addi %a, %a axis 0 : tensor<4xi8, #l>, tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>, %b: tensor<4xf16, #l>) {
    // expected-error @+1 {{the combiners do not fit}}
    %0:2 = lane.reduce argmin %a, %b axis 0 : tensor<4xi8, #l>, tensor<4xf16, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#m = #lane.layout<lane = [[2], [1], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>, %b: tensor<4xi8, #m>) {
    // expected-error @+1 {{needs tensors of one shape and layout}}
    %0:2 = lane.reduce argmin %a, %b axis 0 : tensor<4xi8, #l>, tensor<4xi8, #m>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs 'first' from 1 to 4, found 0}}
    %0 = lane.reduce addi %a axis 0 first 0 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs 'first' from 1 to 4, found 5}}
    %0 = lane.reduce addi %a axis 0 first 5 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs at least one tensor}}
    "lane.reduce"() <{axis = 0 : i32}> ({
    ^bb0(%x: i8, %y: i8):
      lane.yield %x : i8
    }) : () -> ()
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs an axis below the rank 1, found 1}}
    %0 = "lane.reduce"(%a) <{axis = 1 : i32}> ({
    ^bb0(%x: i8, %y: i8):
      lane.yield %x : i8
    }) : (tensor<4xi8, #l>) -> tensor<i8>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs 1 results, found 0}}
    "lane.reduce"(%a) <{axis = 0 : i32}> ({
    ^bb0(%x: i8, %y: i8):
      lane.yield %x : i8
    }) : (tensor<4xi8, #l>) -> ()
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs a result of type 'tensor<i8>'}}
    %0 = "lane.reduce"(%a) <{axis = 0 : i32}> ({
    ^bb0(%x: i8, %y: i8):
      lane.yield %x : i8
    }) : (tensor<4xi8, #l>) -> tensor<i16>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs a combiner that takes 'i8', 'i8'}}
    %0 = lane.reduce %a axis 0 : tensor<4xi8, #l> {
    ^bb0(%x: i8):
      lane.yield %x : i8
    }
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs a combiner that yields 'i8'}}
    %0 = lane.reduce %a axis 0 : tensor<4xi8, #l> {
    ^bb0(%x: i8, %y: i8):
      lane.yield %x, %y : i8, i8
    }
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    %0 = lane.reduce %a axis 0 : tensor<4xi8, #l> {
    ^bb0(%x: i8, %y: i8):
      // expected-error @+1 {{cannot stand in a combiner}}
      lane.record end "a"
      lane.yield %x : i8
    }
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    %0 = lane.reduce %a axis 0 : tensor<4xi8, #l> {
    ^bb0(%x: i8, %y: i8):
      // expected-error @+1 {{cannot stand in a combiner}}
      %t = arith.constant dense<1> : tensor<i8>
      lane.yield %x : i8
    }
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs named combiners}}
    %0 = lane.reduce %a axis 0 first 2 : tensor<4xi8, #l> {
    ^bb0(%x: i8, %y: i8):
      lane.yield %x : i8
    }
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs named combiners}}
    %0 = lane.reduce %a axis 0 allreduce : tensor<4xi8, #l> {
    ^bb0(%x: i8, %y: i8):
      lane.yield %x : i8
    }
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: i8) {
    // expected-error @+1 {{expects parent op 'lane.reduce'}}
    lane.yield %a : i8
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs an axis below the rank 1}}
    %0 = "lane.broadcast"(%a) <{axis = 1 : i32}> : (tensor<4xi8, #l>) -> tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs an operand of type 'tensor<i8>'}}
    %0 = "lane.broadcast"(%a) <{axis = 0 : i32}> : (tensor<4xi8, #l>) -> tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{must hold all 4 elements}}
    %0 = lane.convert %a : tensor<4xi8, #l> to #lane.layout<lane = [[0], [0], [0], [0], [0]]>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#m = #lane.layout<lane = [[2], [1], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>, %b: tensor<4xi8, #m>) {
    // expected-error @+1 {{needs tensors of one shape and layout}}
    %0:2 = lane.convert %a, %b : tensor<4xi8, #l>, tensor<4xi8, #m> to #l
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs 1 results, found 0}}
    "lane.convert"(%a) : (tensor<4xi8, #l>) -> ()
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<i8>) {
    // expected-error @+1 {{needs tensors of rank 1 or more}}
    %0 = "lane.convert"(%a) : (tensor<i8>) -> tensor<i8>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#m = #lane.layout<lane = [[2], [1], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{to one new layout}}
    %0 = "lane.convert"(%a) : (tensor<4xi8, #l>) -> tensor<4xi16, #m>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#m = #lane.layout<lane = [[2], [1], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{to one new layout}}
    %0:2 = "lane.convert"(%a, %a) : (tensor<4xi8, #l>, tensor<4xi8, #l>) -> (tensor<4xi8, #l>, tensor<4xi8, #m>)
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{must be 0D tensor}}
    %0 = lane.scalar %a : tensor<4xi8, #l>
    return
  }
}
