#ifndef LANE_CASE_OP_TD
#define LANE_CASE_OP_TD

include "mlir/IR/OpBase.td"

def CaseOp : OpInterface<"CaseOp"> {
  let cppNamespace = "::lanesmith::lane";
  let description = [{
    What the generator, the mutator, the reducer and triage need to know of an op. Exactly the ops
    that implement this may stand in a case, and no method has a default.
  }];
  let methods = [
    InterfaceMethod<"The lowest version of the case format that holds the op.", "unsigned",
                    "getFormatVersion">,
    InterfaceMethod<"How the op moves data.", "::lanesmith::lane::Movement", "getMovement">,
    InterfaceMethod<"Says which parts of its types must change together.", "void", "tieTypes",
                    (ins "::lanesmith::lane::TypeTies &":$Ties)>,
    InterfaceMethod<[{
      Adds the features that the op gives a program, but for those of its element types, of the
      ops in its regions, and of its place among other ops.
    }], "void", "addFeatures", (ins "::lanesmith::FeatureSet &":$Found)>,
  ];
}

def ArrayOp : OpInterface<"ArrayOp"> {
  let cppNamespace = "::lanesmith::lane";
  let description = [{ An access at computed offsets to an array in global memory, which is its own. }];
  let methods = [
    InterfaceMethod<"The recipe of what the array first holds.", "::mlir::Attribute", "getSource">,
    InterfaceMethod<"", "uint32_t", "getLength">,
    InterfaceMethod<"", "void", "setLength", (ins "uint32_t":$Length)>,
    InterfaceMethod<"", "::mlir::Value", "getOffsets">,
    InterfaceMethod<"Null if every element is accessed.", "::mlir::Value", "getMask">,
    InterfaceMethod<"The tensor that is loaded, stored or combined.", "::mlir::Value", "getValue">,
  ];
}

#endif
