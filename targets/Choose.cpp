#include "targets/Choose.h"

#include "targets/Reference.h"

namespace lanesmith {

llvm::Expected<TargetChoice> chooseTarget(const TargetRequest &Request) {
  if (Request.Name != "reference")
    return llvm::make_error<BadTargetRequest>("--target: the only target is 'reference'");
  llvm::Expected<TargetChoice> Choice = referenceTarget(Request.Faults, Request.VerifyEach);
  if (!Choice)
    return llvm::make_error<BadTargetRequest>(llvm::toString(Choice.takeError()));
  return Choice;
}

} // namespace lanesmith
