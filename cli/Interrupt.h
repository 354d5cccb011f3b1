#pragma once

namespace lanesmith {

/// From now on, SIGINT, SIGTERM, SIGHUP and SIGPIPE only make `wasInterrupted` true. A second
/// signal does no more than the first, since `timeout` and batch systems send theirs twice.
void catchInterrupts();
bool wasInterrupted();

} // namespace lanesmith
