#include "ir/features/Route.h"

#include "ir/dialect/CaseRules.h"

namespace lanesmith {

llvm::StringRef routeOf(lane::ProgramOp Program) {
  auto Name = Program->getAttrOfType<mlir::StringAttr>(lane::RouteAttribute);
  return Name ? Name.getValue() : "";
}

void setRoute(lane::ProgramOp Program, llvm::StringRef Name) {
  if (Name.empty())
    Program->removeAttr(lane::RouteAttribute);
  else
    Program->setAttr(lane::RouteAttribute, mlir::StringAttr::get(Program.getContext(), Name));
}

} // namespace lanesmith
