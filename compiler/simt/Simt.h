#pragma once

#include "ir/dialect/Lane.h"

#include "compiler/simt/SimtDialect.h.inc"
#include "compiler/simt/SimtEnums.h.inc"

#define GET_OP_CLASSES
#include "compiler/simt/SimtOps.h.inc"
