#include "cli/Interrupt.h"

#include <csignal>
#include <initializer_list>

namespace lanesmith {

static volatile std::sig_atomic_t Interrupted = 0;

void catchInterrupts() {
  struct sigaction Action = {};
  Action.sa_handler = [](int) { Interrupted = 1; };
  Action.sa_flags = SA_RESTART;
  for (int Signal : {SIGINT, SIGTERM})
    sigaction(Signal, &Action, nullptr);
  // Under nohup they stay ignored.
  for (int Signal : {SIGHUP, SIGPIPE})
    if (struct sigaction Before = {};
        sigaction(Signal, nullptr, &Before) == 0 && Before.sa_handler != SIG_IGN)
      sigaction(Signal, &Action, nullptr);
}

bool wasInterrupted() { return Interrupted != 0; }

} // namespace lanesmith
