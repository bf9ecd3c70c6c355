#pragma once

// The complete C++ API.

#include "tickless/container.hpp"
#include "tickless/error.hpp"
#include "tickless/event.hpp"
#include "tickless/event_manager.hpp"
#include "tickless/experiment.hpp"
#include "tickless/fit.hpp"
#include "tickless/network.hpp"
#include "tickless/optimize.hpp"
#include "tickless/pausable_run.hpp"
#include "tickless/process.hpp"
#include "tickless/random.hpp"
#include "tickless/report.hpp"
#include "tickless/resource.hpp"
#include "tickless/signal.hpp"
#include "tickless/simulation.hpp"
#include "tickless/statistics.hpp"
#include "tickless/steady_state.hpp"
#include "tickless/store.hpp"
