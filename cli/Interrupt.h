#pragma once

namespace lanesmith {

/// From now on, the first SIGINT or SIGTERM only makes `wasInterrupted` true; a second one kills.
void catchInterrupts();
bool wasInterrupted();

} // namespace lanesmith
